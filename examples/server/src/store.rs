//! The file that the rooms are kept in between runs.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Finds out at the start whether [`save`] could write there.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    let file = NamedTempFile::new_in(folder_of(path));
    file.map(drop).with_context(|| format!("cannot save to {}", path.display()))
}

/// `None` if there is no file yet.
pub fn load<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Option<T>> {
    let failure = || format!("could not load {}", path.display());
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.with_context(failure)?,
    };
    // Some editors put a byte order mark first.
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map(Some).with_context(failure)
}

/// Writes a new file beside the old one, and renames it once it is on the disk. After a crash at any
/// point, `path` has either the old save or the new one.
pub fn save(path: &Path, value: &impl Serialize) -> anyhow::Result<()> {
    let write = || -> anyhow::Result<()> {
        let folder = folder_of(path);
        let file = NamedTempFile::new_in(folder)?;
        let mut writer = BufWriter::new(file.as_file());
        serde_json::to_writer_pretty(&mut writer, value)?;
        writer.flush()?;
        drop(writer);
        file.as_file().sync_all()?;
        file.persist(path)?;
        // The new name is a change to the folder.
        if cfg!(unix) {
            File::open(folder)?.sync_all()?;
        }
        Ok(())
    };
    write().with_context(|| format!("could not save {}", path.display()))
}
