//! What the fuzz targets share. Each asks only for a result or an error: no panic, signal or hang.

use rspv::{Action, Format, Job, SpirvForm};

/// Parses `input`, if it is in `form`, and writes it in every form.
pub fn convert(input: &[u8], form: SpirvForm) {
    if Format::of(input) == Some(Format::Spirv(form)) {
        for output in [SpirvForm::Binary, SpirvForm::Text, SpirvForm::Assembly] {
            let _ = Job::new(Action::Convert(output)).run(input);
        }
    }
}
