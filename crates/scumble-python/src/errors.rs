//! The library's errors as Python's.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::{PyErr, import_exception};
use scumble::import::{self, ErrorKind};

import_exception!(scumble._errors, DeviceError);
import_exception!(scumble._errors, FileError);
import_exception!(scumble._errors, KeysError);
import_exception!(scumble._errors, MissingFileError);

pub struct Failure(PyErr);

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub fn invalid(message: impl ToString) -> Failure {
    Failure(PyValueError::new_err(message.to_string()))
}

pub fn mistyped(message: impl ToString) -> Failure {
    Failure(PyTypeError::new_err(message.to_string()))
}

/// For a fault in keyword arguments, whose line tells the package which.
pub fn in_keys(error: import::Error) -> Failure {
    let cause = import::internal::cause_of(&error).to_owned();
    Failure(KeysError::new_err((cause, error.line().unwrap_or(1), error.kind() == ErrorKind::UnknownKey)))
}

/// A message whose advice on a folder is for Python, and not for the command line.
pub fn with_advice(message: impl ToString, outside: Option<&std::path::Path>) -> String {
    let message = message.to_string();
    match outside.zip(message.rsplit_once("; to allow it, use ")) {
        Some((folder, (cause, _))) => format!("{cause}; to allow it, pass allow=[{folder:?}]"),
        None => message,
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<scumble::SceneError> for Failure {
    fn from(error: scumble::SceneError) -> Self {
        invalid(error)
    }
}

impl From<import::Error> for Failure {
    fn from(error: import::Error) -> Self {
        let message = with_advice(&error, error.outside_folder());
        Self(if error.kind() == ErrorKind::NotFound {
            MissingFileError::new_err(message)
        } else {
            FileError::new_err(message)
        })
    }
}

impl From<scumble::Error> for Failure {
    fn from(error: scumble::Error) -> Self {
        use scumble::Error::*;
        match error {
            Import(error) => error.into(),
            Save { .. } => Self(FileError::new_err(error.to_string())),
            Scene(_) | TooLarge { .. } | Batch { .. } | Shader { .. } => invalid(error),
            _ => Self(DeviceError::new_err(error.to_string())),
        }
    }
}
