//! DXC's options that move HLSL's kinds of register apart.

use clap::Args;
use rspv_ir::{Register, RegisterShift};

/// The names of the two values, which [`super::spelling`] joins into one.
pub const VALUES: &str = "SHIFT SPACE";

type Shift = (u32, Option<u32>);

#[derive(Args, Debug)]
#[command(next_help_heading = "HLSL to SPIR-V")]
pub struct RegisterFlags {
    /// Add SHIFT to the binding of each `b` register in SPACE, which is a number or `all`
    #[arg(long, value_name = VALUES, value_parser = parse)]
    fvk_b_shift: Vec<Shift>,
    /// The same for each `s` register
    #[arg(long, value_name = VALUES, value_parser = parse)]
    fvk_s_shift: Vec<Shift>,
    /// The same for each `t` register
    #[arg(long, value_name = VALUES, value_parser = parse)]
    fvk_t_shift: Vec<Shift>,
    /// The same for each `u` register
    #[arg(long, value_name = VALUES, value_parser = parse)]
    fvk_u_shift: Vec<Shift>,
}

fn parse(text: &str) -> Result<Shift, &'static str> {
    const USAGE: &str = "expected a number, and then a space's number or `all`";
    let (shift, space) = text.split_once([' ', ',']).ok_or(USAGE)?;
    let space = (space != "all").then(|| space.parse()).transpose();
    shift.parse().ok().zip(space.ok()).ok_or(USAGE)
}

impl RegisterFlags {
    pub fn shifts(&self) -> Vec<RegisterShift> {
        let kinds = [
            (Register::B, &self.fvk_b_shift),
            (Register::S, &self.fvk_s_shift),
            (Register::T, &self.fvk_t_shift),
            (Register::U, &self.fvk_u_shift),
        ];
        let each = |(register, shifts): (Register, &Vec<Shift>)| {
            shifts.clone().into_iter().map(move |(shift, space)| RegisterShift {
                register,
                space,
                shift,
            })
        };
        kinds.into_iter().flat_map(each).collect()
    }
}
