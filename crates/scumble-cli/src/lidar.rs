//! The flags of `scumble render` for a lidar at the camera.

use std::ops::Range;
use std::path::PathBuf;

use clap::Args;
use scumble::Lidar;

use crate::values;

#[derive(Args)]
#[command(next_help_heading = "A spinning lidar at the camera")]
pub struct LidarFlags {
    /// The points that it meets, in world space, with their distances and labels
    #[arg(long, group = "labels", value_name = "POINTS.ply")]
    pub lidar: Option<PathBuf>,
    /// Its beams, and the steps of one turn
    #[arg(long, requires = "lidar", value_name = "BEAMSxSTEPS", default_value = "64x1024", value_parser = values::size)]
    lidar_rays: [u32; 2],
    /// The elevations of its lowest and its highest beam, in degrees
    #[arg(long, requires = "lidar", value_name = "LOW:HIGH", default_value = "-22.5:22.5", allow_hyphen_values = true)]
    #[arg(value_parser = values::times)]
    lidar_elevations: Range<f64>,
}

impl LidarFlags {
    pub fn lidar(&self) -> Lidar {
        let ([beams, steps], Range { start, end }) = (self.lidar_rays, &self.lidar_elevations);
        let share = |beam: u32| if beams > 1 { f64::from(beam) / f64::from(beams - 1) } else { 0.5 };
        Lidar::spinning((0..beams).map(|beam| (start + (end - start) * share(beam)).to_radians() as f32), steps)
    }
}
