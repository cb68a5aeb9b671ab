//! Transformations of the IR of rspv.
