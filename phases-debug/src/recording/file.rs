//! Recordings as files.
//!
//! A file is [`MAGIC`], the format version in 4 bytes, the length of the body in 8, and then the body in
//! gzip, whose checksum finds damage. Numbers are little-endian. The body is `Content` in postcard.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::Recording;
use super::decode::Decoder;

const MAGIC: &[u8; 17] = b"phases recording\n";
const VERSION: u32 = 2;

impl Recording {
    /// The most memory that a recording from [`load`](Self::load) takes: 1 GiB.
    pub const DEFAULT_SIZE_LIMIT: u64 = 1 << 30;

    /// Writes it to a file. One that is there already is replaced only once the new one is whole.
    ///
    /// ```
    /// # use phases_debug::Recording;
    /// # use phases::{schedule, system};
    /// # #[derive(serde::Serialize)]
    /// # struct Game { hp: u32 }
    /// # #[system(order = OnCollision)]
    /// # fn spikes(hp: &mut u32, #[host] damage: &u32) { *hp -= damage }
    /// # schedule! { struct GameLoop { state: Game, host: u32, observe: true, systems: [spikes] } }
    /// # let record = |mut damage| {
    /// #     let mut recorder = phases_debug::Recorder::new();
    /// #     GameLoop::new().tick_with(&mut Game { hp: 3 }, &mut damage, &mut recorder);
    /// #     recorder.finish()
    /// # };
    /// # let recording = record(1);
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("game.recording");
    /// recording.save(&path)?;
    /// assert_eq!(Recording::load(&path)?.first_difference(&recording), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let folder =
            path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        // Unlike the usual temporary file, it is not for its owner alone.
        let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        self.write(BufWriter::new(file.as_file()))?;
        file.persist(path)?;
        Ok(())
    }

    /// Writes what [`save`](Self::save) would, to anything.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let body = postcard::to_stdvec(&self.content).map_err(io::Error::other)?;
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        out.write_all(&(body.len() as u64).to_le_bytes())?;
        let mut packer = GzEncoder::new(out, Compression::fast());
        packer.write_all(&body)?;
        packer.finish()?.flush()
    }

    /// Reads a file of this release or an earlier one.
    ///
    /// # Errors
    /// If it cannot be read, is no recording, is cut short or damaged, or would take more memory than
    /// [`DEFAULT_SIZE_LIMIT`](Self::DEFAULT_SIZE_LIMIT).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let file = File::open(path).map_err(FileError::Io)?;
        Self::read(BufReader::new(file), Self::DEFAULT_SIZE_LIMIT)
    }

    /// As [`load`](Self::load), from anything and with a limit of your own.
    ///
    /// # Errors
    /// As for `load`.
    pub fn read(mut input: impl Read, size_limit: u64) -> Result<Self, FileError> {
        let mut magic = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        if !MAGIC.starts_with(&magic) {
            return Err(FileError::NotARecording);
        }
        let version = u32::from_le_bytes(read_array(&mut input)?);
        if !(1..=VERSION).contains(&version) {
            return Err(FileError::UnknownVersion { version });
        }
        let size = u64::from_le_bytes(read_array(&mut input)?);
        if size > size_limit {
            return Err(FileError::TooLarge { size, limit: size_limit });
        }

        let body = BufReader::new(GzDecoder::new(input));
        let mut decoder = Decoder::new(body, version, size, size_limit);
        let content = Some(decoder.content()?).filter(|content| content.is_whole());
        let spare = usize::try_from(size_limit - decoder.memory).unwrap_or(usize::MAX);
        content.map(|content| Self::new(content, spare)).ok_or(FileError::Damaged)
    }
}

fn read_array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Why a recording could not be loaded.
///
/// ```
/// # use phases_debug::Recording;
/// let error = Recording::read("a letter, and not a game at all".as_bytes(), 1024).unwrap_err();
/// eprintln!("cannot open it: {error}");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The file could not be read.
    #[error("{0}")]
    Io(io::Error),
    /// The file does not begin as a recording does.
    #[error("this is not a recording of phases-debug")]
    NotARecording,
    /// The file is from a later release.
    #[error("the recording has format version {version}, and this release reads up to {VERSION}")]
    #[non_exhaustive]
    UnknownVersion {
        /// The file's format version.
        version: u32,
    },
    /// The end of the file is missing.
    #[error("the recording is cut short")]
    CutShort,
    /// The file is not as it was written.
    #[error("the recording is damaged")]
    Damaged,
    /// In memory, the recording would be past the limit.
    #[error("the recording is too large: it needs at least {size} bytes, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The least that it needs, in bytes.
        size: u64,
        /// In bytes.
        limit: u64,
    },
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutShort,
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => Self::Damaged,
            _ => Self::Io(error),
        }
    }
}
