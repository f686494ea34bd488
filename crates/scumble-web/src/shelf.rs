//! The files that have been fetched so far.
//!
//! An import cannot wait for the network. So it is told that every file is there, and notes those that it then finds it cannot read.
//! They are fetched, and it runs again.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use scumble::import::{Files, main_files};
use wasm_bindgen::prelude::*;

#[derive(Default)]
struct Stock {
    /// `None` for one that is known not to exist.
    files: BTreeMap<String, Option<Vec<u8>>>,
    /// All that exist, if they can be listed.
    listing: Option<BTreeSet<String>>,
    wanted: BTreeSet<String>,
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Shelf(Arc<Mutex<Stock>>);

impl Shelf {
    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[wasm_bindgen]
impl Shelf {
    #[wasm_bindgen(constructor)]
    pub fn new(listing: Option<Vec<String>>) -> Self {
        Self(Arc::new(Mutex::new(Stock { listing: listing.map(BTreeSet::from_iter), ..Stock::default() })))
    }

    pub fn put(&self, name: String, bytes: Option<Vec<u8>>) {
        self.stock().files.insert(name, bytes);
    }

    pub fn take_wanted(&self) -> Vec<String> {
        std::mem::take(&mut self.stock().wanted).into_iter().collect()
    }

    pub fn main_files(&self) -> Vec<String> {
        main_files(self)
    }
}

impl Files for Shelf {
    fn size(&self, name: &str) -> Option<u64> {
        let stock = self.stock();
        match stock.files.get(name) {
            Some(known) => known.as_ref().map(|bytes| bytes.len() as u64),
            None => stock.listing.as_ref().is_none_or(|all| all.contains(name)).then_some(0),
        }
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut stock = self.stock();
        if !stock.files.contains_key(name) {
            stock.wanted.insert(name.into());
        }
        stock.files.get(name).cloned().flatten().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn names(&self) -> Vec<String> {
        self.stock().listing.iter().flatten().cloned().collect()
    }
}
