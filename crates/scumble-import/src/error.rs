//! What can go wrong in an import, and what is only worth a warning.
//!
//! Readers raise a [`Fault`], which knows the cause. On its way out it gathers where it happened: first the object
//! (`mesh 2 "wheel": POSITION: …`), then the file, which makes it an [`Error`].

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The most bytes of a name that a message quotes.
const MAX_NAME: usize = 400;
/// The most bytes of a warning's cause.
const MAX_WARNING: usize = 2000;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or one that it needs, does not exist.
    NotFound,
    /// A file exists but cannot be read.
    Io,
    /// The file is in no format that is read here.
    UnknownFormat,
    /// The file is of a version that is not read here.
    Version,
    /// The text is not JSON, or a value in it has the wrong type.
    Syntax,
    /// A scene file has a key that does not exist.
    UnknownKey,
    /// The file ends before its data does.
    Truncated,
    /// The file contradicts itself or its format.
    Invalid,
    /// The file requires a glTF extension that is not supported.
    RequiredExtension,
    /// A node is its own ancestor, or a scene file includes itself.
    Cycle,
    /// The file refers to a network address, or to a file outside the folders that it is
    /// [confined to](crate::Options::confine_to).
    Refused,
    /// The file is larger than the [`Options`](crate::Options) allow.
    Limit,
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    Cancelled,
}

impl ErrorKind {
    /// Whether it fails the import even where a bad file would only be left out, as a texture is.
    pub(crate) fn ends_import(self) -> bool {
        matches!(self, Self::Limit | Self::Cancelled)
    }
}

/// Why a file could not be imported. It prints as the file and the cause:
/// `car.gltf: buffer "car.bin" not found (looked in ./models)`.
///
/// ```
/// use scumble_import::{ErrorKind, Options};
///
/// let file = b"{ \"version\": 1,\n \"nodez\": [] }";
/// let error = Options::new().load_bytes(&mut scumble_scene::Scene::new(), "a.json", file).unwrap_err();
/// assert_eq!((error.kind(), error.line()), (ErrorKind::UnknownKey, Some(2)));
/// assert!(error.to_string().ends_with(r#"the nearest known key is "nodes""#));
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    file: PathBuf,
    fault: Fault,
}

impl Error {
    /// The kind of fault.
    pub fn kind(&self) -> ErrorKind {
        self.fault.kind
    }

    /// The file at fault, which may be one that the imported file includes.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line of the fault, counted from 1, if it has one.
    pub fn line(&self) -> Option<usize> {
        self.fault.position.map(|position| position.line)
    }

    /// If a reference was refused for where it leads, the folder to [allow](crate::Options::allow_folder) for it.
    pub fn outside_folder(&self) -> Option<&Path> {
        self.fault.outside.as_ref().map(|outside| &*outside.folder)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_message(f, &self.file, &self.fault, self.fault.outside.as_deref())
    }
}

impl std::error::Error for Error {}

/// What is wrong, without the file and the line.
pub fn cause_of(error: &Error) -> &str {
    &error.fault.message
}

/// Something that an import left out or replaced, though the rest of the file loaded. It prints as the file and the
/// cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    file: PathBuf,
    message: String,
    outside: Option<Box<Outside>>,
}

impl Warning {
    pub(crate) fn new(file: &Path, message: impl Display) -> Self {
        let message = abridged(&message.to_string(), MAX_WARNING).into_owned();
        Self { file: file.to_owned(), message, outside: None }
    }

    /// The file that the warning is about.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// If a file was left out for where it lies, the folder to [allow](crate::Options::allow_folder) for it.
    pub fn outside_folder(&self) -> Option<&Path> {
        self.outside.as_ref().map(|outside| &*outside.folder)
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_message(f, &self.file, &self.message, self.outside.as_deref())
    }
}

/// What would allow a reference that leads outside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Outside {
    folder: PathBuf,
    /// Quoted for a shell.
    flags: String,
}

/// Messages quote files and are printed on terminals, so control characters are spelt out. Flags come last, where they
/// can be copied.
fn write_message(
    f: &mut fmt::Formatter<'_>,
    file: &Path,
    cause: impl Display,
    outside: Option<&Outside>,
) -> fmt::Result {
    let advice = outside.map(|outside| format!("; to allow it, use {}", outside.flags)).unwrap_or_default();
    let message = format!("{}: {cause}{advice}", file.display());
    message.chars().try_for_each(|c| if c.is_control() { c.escape_debug().fmt(f) } else { c.fmt(f) })
}

/// Prints a name from a file in quotes, without its middle if it is very long. Many messages may repeat one name.
pub(crate) struct Brief<'a>(pub &'a str);

impl Display for Brief<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", abridged(self.0, MAX_NAME))
    }
}

fn abridged(text: &str, most_bytes: usize) -> Cow<'_, str> {
    if text.len() <= most_bytes {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(most_bytes / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - most_bytes / 2)..];
    format!("{head}…{tail}").into()
}

/// A place in a text, counted from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

/// An error on its way out.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: ErrorKind,
    message: String,
    position: Option<Position>,
    /// Set once the message is complete, so that what lies further out adds nothing to it.
    file: Option<PathBuf>,
    outside: Option<Box<Outside>>,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), position: None, file: None, outside: None }
    }

    /// For a reference that leads into `folder`, which `flags` would allow.
    pub fn outside(message: impl Display, folder: PathBuf, flags: String) -> Self {
        Self { outside: Some(Box::new(Outside { folder, flags })), ..Self::new(ErrorKind::Refused, message) }
    }

    pub fn is_outside(&self) -> bool {
        self.outside.is_some()
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// For an index past the end of one of the file's lists.
    pub fn missing(noun: &str, index: usize, count: usize) -> Self {
        Self::invalid(format_args!("{noun} {index} does not exist (the file has {count})"))
    }

    /// Gives the fault a position, unless it has a more exact one or lies in another file.
    pub fn at(self, position: Position) -> Self {
        let position = self.position.or(self.file.is_none().then_some(position));
        Self { position, ..self }
    }

    /// Names the object at fault, unless the fault is already that of a whole file.
    pub fn within(self, object: impl Display) -> Self {
        if self.file.is_some() { self } else { Self { message: format!("{object}: {}", self.message), ..self } }
    }

    pub fn in_file(self, file: &Path) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_owned())), ..self }
    }

    /// `outcome` says what comes of the fault.
    pub fn into_warning(self, file: &Path, outcome: &str) -> Warning {
        let warning = Warning::new(file, format_args!("{self}; {outcome}"));
        Warning { outside: self.outside, ..warning }
    }

    pub fn into_error(mut self, file: &Path) -> Error {
        Error { file: self.file.take().unwrap_or_else(|| file.to_owned()), fault: self }
    }
}

impl From<scumble_scene::Error> for Fault {
    fn from(error: scumble_scene::Error) -> Self {
        Self::invalid(error)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { line, column }) = self.position {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Names the object that a failed step was working on.
pub(crate) trait Within<T> {
    fn within<D: Display>(self, object: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Into<Fault>> Within<T> for Result<T, E> {
    fn within<D: Display>(self, object: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|fault| fault.into().within(object()))
    }
}

/// Returns an [`ErrorKind::Invalid`] fault with the formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Fault::invalid(format_args!($($message)+)));
        }
    };
}
pub(crate) use ensure;
