//! The round trip of one input, with spirv-val if it is on the path.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use rspv::Job;
use rspv::round_trip::{self, Translator};

use crate::cli::{Failure, files};

const VALIDATOR: &str = "spirv-val";
const VULKAN: [&str; 3] = ["--target-env", "vulkan1.3", "--scalar-block-layout"];

struct Validated {
    /// The last module that passed. The second trip often gives the same.
    known_valid: Vec<u8>,
}

impl Translator for Validated {
    fn validate(&mut self, spirv: &[u8], is_shader: bool) -> Result<(), String> {
        if spirv != self.known_valid {
            match validate(spirv, is_shader) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result.map_err(|error| format!("{VALIDATOR}: {error}"))?,
            }
            self.known_valid = spirv.to_vec();
        }
        Ok(())
    }
}

pub fn has_validator() -> bool {
    Command::new(VALIDATOR).arg("--version").output().is_ok()
}

pub fn checker(job: &Job) -> impl FnMut(&Path) -> Result<String, Failure> {
    |input| {
        let bytes = files::read(input).map_err(|error| Failure::io("read", input, &error))?;
        let result = round_trip::check(&bytes, job, &mut Validated { known_valid: Vec::new() });
        result
            .map(|()| String::new())
            .map_err(|fault| Failure { message: format!("{fault}\n"), status: 1 })
    }
}

fn validate(spirv: &[u8], is_shader: bool) -> io::Result<()> {
    let mut validator = Command::new(VALIDATOR)
        .args(if is_shader { &VULKAN[..] } else { &[] })
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let fed = validator.stdin.take().map_or(Ok(()), |mut input| input.write_all(spirv));
    let output = validator.wait_with_output()?;
    if output.status.success() {
        return fed;
    }
    Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim_end()))
}
