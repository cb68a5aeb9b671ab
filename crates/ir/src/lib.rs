//! The common IR of rspv.
