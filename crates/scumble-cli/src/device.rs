//! The flags of the subcommands that draw without a window.

use std::time::Duration;

use clap::Args;
use scumble::{Headless, Settings};

use crate::{Result, values};

#[derive(Args)]
pub struct DeviceFlags {
    /// Take the GPU for hung if one frame takes longer [default: 60, or 600 on a software driver]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Keep to WebGPU's core features and default limits, as a browser may have to
    #[arg(long)]
    core_only: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    Duration::try_from_secs_f64(values::positive(text)?).map_err(|error| error.to_string())
}

impl DeviceFlags {
    pub fn open(&self) -> Result<Headless> {
        let mut settings = Settings::default().core_only(self.core_only);
        settings.timeout = self.timeout;
        Ok(Headless::with_settings(settings)?)
    }
}
