//! The options that look inside a translation.

use super::UsageError;
use crate::Inspection;

#[derive(clap::Args, Debug)]
#[command(about = None, long_about = None, next_help_heading = "Looking inside a translation")]
pub struct InspectionFlags {
    /// Print the IR to standard error after these passes, or after all; --time-report names them
    #[arg(long, value_name = "PASS|all", value_delimiter = ',')]
    print_after: Vec<String>,
    /// Stop after this pass, and write the IR in place of the output [default: to standard output]
    #[arg(long, value_name = "PASS")]
    stop_after: Option<String>,
    /// Verify the IR after each pass, and have LLVM verify any bitcode that is written
    /// [default: if RSPV_VERIFY_EACH is 1]
    #[arg(long)]
    verify_each: bool,
}

impl InspectionFlags {
    pub fn inspection(&self) -> Result<Inspection, UsageError> {
        let mut named =
            self.print_after.iter().filter(|&name| name != "all").chain(&self.stop_after);
        if let Some(unknown) = named.find(|&name| !Inspection::passes().any(|known| known == name))
        {
            let known: std::collections::BTreeSet<_> = Inspection::passes().collect();
            let known = known.into_iter().collect::<Vec<_>>().join(", ");
            return Err(UsageError::Value(format!(
                "there is no pass '{unknown}'. The passes are {known}"
            )));
        }
        let Self { print_after, stop_after, verify_each } = self;
        Ok(Inspection {
            print_after: print_after.clone(),
            stop_after: stop_after.clone(),
            verify_each: *verify_each,
        })
    }
}
