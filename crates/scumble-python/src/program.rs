//! The `scumble` program, its web viewer and its bar of progress.

use std::borrow::Cow;
use std::ffi::OsString;

use indicatif::{ProgressBar, ProgressStyle};
use pyo3::prelude::*;

use crate::errors::{FileError, Result, invalid};
use crate::process::work;

#[pyfunction]
pub fn run(py: Python<'_>, arguments: Vec<OsString>) -> Result<u8> {
    work(py, || Ok(scumble_cli::run(arguments)))
}

#[pyfunction]
pub fn web_bundle() -> PyResult<Cow<'static, str>> {
    scumble_cli::web_bundle().map_err(FileError::new_err)
}

#[pyclass(frozen, module = "scumble._native")]
pub struct Bar(ProgressBar);

#[pymethods]
impl Bar {
    #[new]
    fn new(done: u64, total: u64) -> Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} samples, {eta} left").map_err(invalid)?;
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        bar.reset_eta();
        Ok(Self(bar))
    }

    /// Returns whether the bar shows, as it does only on a terminal.
    fn advance(&self, samples: u64) -> bool {
        self.0.inc(samples);
        !self.0.is_hidden()
    }

    fn finish(&self) {
        self.0.abandon();
    }
}
