//! Reads inputs, and writes outputs so that a failed run never damages a file.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::system;

/// Held while an output has its temporary name, so that the process does not end then.
pub static DRAFT: Mutex<()> = Mutex::new(());

/// The one spelling of the file that `path` names, or would name once it is written.
pub fn true_path(path: &Path) -> PathBuf {
    let in_folder =
        || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the input at `path`.
pub fn name_in_messages(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// The contents of `path`, cut off just past the largest input that the library takes.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let limit = rspv::limits::INPUT_BYTES.most + 1;
    let mut bytes = Vec::new();
    if is_standard_stream(path) {
        io::stdin().lock().take(limit).read_to_end(&mut bytes)?;
    } else {
        let file = fs::File::open(path)?;
        bytes.reserve_exact(file.metadata()?.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Replaces a file in one step. A device or a pipe is written in place.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_standard_stream(path) {
        let mut stdout = system::standard_output()?;
        return stdout.write_all(bytes).and_then(|()| stdout.flush());
    }
    match fs::metadata(path) {
        Err(_) => replace(path, bytes, None),
        // `/dev/stdout` may lead to a file, but the caller holds that very file open.
        Ok(old) if !old.is_file() || names_descriptor(path) => fs::write(path, bytes),
        Ok(old) => replace(&path.canonicalize()?, bytes, Some(old.permissions())),
    }
}

fn names_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|place| path.starts_with(place))
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let unique = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), path);
    let draft = path.with_file_name(format!(".rspv-{unique:x}"));
    let _held = DRAFT.lock();
    system::without_signals(|| {
        let mut file = OpenOptions::new().write(true).create_new(true).open(&draft)?;
        file.write_all(bytes)
            .and_then(|()| permissions.map_or(Ok(()), |old| file.set_permissions(old)))
            .and_then(|()| move_over(&draft, path))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    })
}

/// Renaming over a file makes ext4 write the new one to disk first, which takes as long as a small
/// translation. Swapping the two is as atomic, and leaves that for later.
fn move_over(draft: &Path, path: &Path) -> io::Result<()> {
    if system::exchange(draft, path) { fs::remove_file(draft) } else { fs::rename(draft, path) }
}
