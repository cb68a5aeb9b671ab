//! The options that say which LLVM, and which back end, the output of `-r` is for.

use rspv_ir::{AddressSpaceMap, LlvmVersion};

/// The address spaces of kernels, which can be given other numbers, are those below this.
const SPACES: u32 = 10;

#[derive(clap::Args, Debug)]
#[command(about = None, long_about = None, next_help_heading = "The LLVM that reads the output")]
pub struct TargetFlags {
    /// Write bitcode for this release of LLVM, from 15 to 23 [default: that of a program named
    /// llvm-spirv-N, else RSPV_LLVM_VERSION, else 22]
    #[arg(long, value_name = "N", value_parser = parse_version)]
    pub llvm_version: Option<LlvmVersion>,
    /// Give address spaces other numbers, as a GPU back end has them
    #[arg(long, value_name = "FROM:TO", value_delimiter = ',', value_parser = parse_pair)]
    spirv_addrspace_map: Vec<(u32, u32)>,
    /// Put all functions in this address space [default: that of private memory; 0 if that is 5]
    #[arg(long, value_name = "N", value_parser = parse_space)]
    pub spirv_function_program_addrspace: Option<u32>,
}

impl TargetFlags {
    pub fn address_spaces(&self) -> AddressSpaceMap {
        AddressSpaceMap(self.spirv_addrspace_map.clone())
    }
}

/// Reads the major version of an LLVM that rspv writes for.
fn parse_version(text: &str) -> Result<LlvmVersion, String> {
    let (oldest, newest) = (LlvmVersion::OLDEST_WRITTEN, LlvmVersion::NEWEST);
    let version = text.parse().ok().map(LlvmVersion).filter(|it| (oldest..=newest).contains(it));
    version.ok_or_else(|| {
        format!("rspv writes for {oldest} to {}, and '{text}' is none of those", newest.0)
    })
}

fn parse_space(text: &str) -> Result<u32, String> {
    let space = text.parse().ok().filter(|&space| space < 1 << 24);
    space.ok_or_else(|| format!("'{text}' is no address space"))
}

fn parse_pair(text: &str) -> Result<(u32, u32), String> {
    let (from, to) = text.split_once(':').ok_or("a pair has the form FROM:TO")?;
    let known = from.parse().ok().filter(|&space| space < SPACES);
    Ok((
        known.ok_or_else(|| format!("'{from}' is no address space below {SPACES}"))?,
        parse_space(to)?,
    ))
}
