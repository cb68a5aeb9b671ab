//! What the fuzz targets share. Each asks only for a result or an error: no panic, signal or hang.

use rspv::{Action, ErrorKind, Format, Job, SpirvForm};

/// Does `action`, which may fail through any fault but one of rspv's own.
pub fn run(action: Action, input: &[u8]) {
    if let Err(error) = Job::new(action).run(input) {
        assert!(!matches!(error.kind(), ErrorKind::Internal(_)), "{error}");
    }
}

/// Parses `input`, if it is in `form`, and writes it in every form.
pub fn convert(input: &[u8], form: SpirvForm) {
    if Format::of(input) == Some(Format::Spirv(form)) {
        for output in [SpirvForm::Binary, SpirvForm::Text, SpirvForm::Assembly] {
            run(Action::Convert(output), input);
        }
    }
}
