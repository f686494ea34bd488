//! A card, as CUDA numbers it.

use std::ffi::c_int;
use std::sync::{Mutex, PoisonError};

use super::driver::{Driver, Handle};
use super::vulkan;
use crate::error::{Error, Result};
use crate::headless::{Headless, adapters};
use crate::settings::Settings;

/// In the PCI registry.
const NVIDIA: u32 = 0x10de;

/// One of the cards that CUDA sees.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Card {
    number: u32,
    device: c_int,
}

fn failure(cause: String) -> Error {
    Error::Device { cause }
}

impl Card {
    /// The card with this number, after `CUDA_VISIBLE_DEVICES` and `CUDA_DEVICE_ORDER`.
    pub fn new(number: u32) -> Result<Self> {
        let all = Self::all()?;
        all.get(number as usize)
            .copied()
            .ok_or_else(|| failure(format!("CUDA has no card {number}; it sees {}", all.len())))
    }

    /// The card that a device is on.
    pub fn of(device: &wgpu::Device) -> Result<Self> {
        let uuid = vulkan::uuid_of_device(device);
        let card = Self::all()?.into_iter().find(|card| uuid.is_some() && card.uuid().ok() == uuid);
        card.ok_or_else(|| failure(format!("{} is not a card that CUDA sees", device.adapter_info().name)))
    }

    /// Its number.
    pub fn number(self) -> u32 {
        self.number
    }

    /// Waits for all that CUDA has been asked to do on it, in any stream.
    pub fn synchronize(self) -> Result<()> {
        // SAFETY: It needs nothing but a context.
        self.enter(|driver| unsafe { driver.synchronize() })
    }

    fn all() -> Result<Vec<Self>> {
        let (driver, mut count) = (Driver::get()?, 0);
        // SAFETY: Each call writes one number.
        unsafe {
            if driver.has_cards {
                driver.count(&mut count)?;
            }
            let card = |number: c_int| {
                let mut device = 0;
                driver.device(&mut device, number).map(|()| Self { number: number as u32, device })
            };
            (0..count).map(card).collect()
        }
    }

    fn uuid(self) -> Result<[u8; 16]> {
        let mut uuid = [0; 16];
        // SAFETY: It writes 16 bytes.
        unsafe { Driver::get()?.uuid(&mut uuid, self.device) }.map(|()| uuid)
    }

    /// Calls the driver in the card's primary context, which PyTorch, JAX and CuPy use too.
    pub(super) fn enter<T>(self, calls: impl FnOnce(&Driver) -> Result<T>) -> Result<T> {
        /// By device. A context is slow to make, so it is kept.
        static CONTEXTS: Mutex<Vec<(c_int, Handle)>> = Mutex::new(Vec::new());
        let (driver, mut contexts) = (Driver::get()?, CONTEXTS.lock().unwrap_or_else(PoisonError::into_inner));
        let mut context = contexts.iter().find(|(device, _)| *device == self.device).map_or(0, |known| known.1);
        // SAFETY: The context is retained for good, and is popped from the thread that it was pushed on.
        unsafe {
            if context == 0 {
                driver.retain_context(&mut context, self.device)?;
                contexts.push((self.device, context));
            }
            drop(contexts);
            driver.push_context(context)?;
            let outcome = calls(driver);
            driver.pop_context(&mut context).and(outcome)
        }
    }
}

impl Headless {
    /// Makes a device on the card that has this number in CUDA.
    ///
    /// With no number, it takes CUDA's first card. On a machine that has none, or whose cards `CUDA_VISIBLE_DEVICES` hides, it
    /// takes another adapter.
    pub fn on_card(number: Option<u32>, settings: Settings) -> Result<Self> {
        let (cards, others): (Vec<_>, Vec<_>) =
            adapters::all().into_iter().partition(|it| it.get_info().vendor == NVIDIA);
        let has_choice = cards.len() > 1 || (cards.len() == 1 && std::env::var_os("CUDA_VISIBLE_DEVICES").is_some());
        // Starting CUDA takes longer than all the rest.
        if number.is_none() && (!cfg!(target_os = "linux") || !has_choice || Driver::get().is_err()) {
            return Self::with_settings(settings);
        }
        if number.is_none() && Card::all()?.is_empty() {
            let hidden = || Error::NoAdapter { cause: "CUDA_VISIBLE_DEVICES hides every card".into() };
            return Self::on_adapter(others.first().ok_or_else(hidden)?, settings);
        }
        let card = Card::new(number.unwrap_or(0))?;
        let uuid = Some(card.uuid()?);
        let adapter = cards.iter().find(|adapter| vulkan::uuid_of_adapter(adapter) == uuid);
        let unseen = || Error::NoAdapter { cause: format!("Vulkan does not see CUDA's card {}", card.number) };
        Self::on_adapter(adapter.ok_or_else(unseen)?, settings)
    }
}
