//! What serves both directions.

pub mod fast_math_defaults;
pub mod fold;
pub mod formulas;
pub mod helper_names;
pub mod inline;
pub mod promote;
pub mod simplify;
