//! The flags for robots.

use std::path::PathBuf;

use clap::Args;
use scumble::Scene;
use scumble::import::{Imported, Options};

use crate::{BadUsage, Result, terminal, values};

#[derive(Args, Clone)]
#[command(next_help_heading = "Robots")]
pub struct RobotFlags {
    /// Set a joint, in radians or metres, in every robot that has it; may be repeated
    #[arg(long = "joint", value_name = "NAME=VALUE", value_parser = joint)]
    pub joints: Vec<(String, f64)>,
    /// Where a ROS package lies, for package:// paths; may be repeated [default: found from the file's place]
    #[arg(long, value_name = "NAME=FOLDER", value_parser = package)]
    package: Vec<(String, PathBuf)>,
    /// Show collision geometry in place of visual geometry
    #[arg(long)]
    collision: bool,
}

fn joint(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected a name and a value, such as elbow=1.57")?;
    Ok((name.trim().into(), values::number(value)?))
}

fn package(text: &str) -> Result<(String, PathBuf), String> {
    let both = text.split_once('=').filter(|(name, folder)| !name.is_empty() && !folder.is_empty());
    let (name, folder) = both.ok_or("expected a name and a folder, such as arm_description=../arm")?;
    Ok((name.trim().into(), folder.into()))
}

impl RobotFlags {
    pub fn options(&self, options: Options) -> Options {
        self.package
            .iter()
            .fold(options.collision(self.collision), |options, (name, folder)| options.package(name, folder))
    }

    pub fn apply(&self, scene: &mut Scene, files: &[Imported]) -> Result {
        let robots = || files.iter().flat_map(|file| &file.robots);
        for (name, value) in &self.joints {
            let mut owners = Vec::from_iter(robots().filter(|robot| robot.joint(name).is_some()));
            if owners.is_empty() {
                // Its error lists the joints that it has.
                owners.push(robots().next().ok_or_else(|| BadUsage(format!("--joint {name}: no input has a robot")))?);
            }
            for robot in owners {
                robot.set_joint(scene, name, *value).map_err(|error| BadUsage(format!("--joint: {error}")))?;
                let limits = robot.joint(name).and_then(|joint| joint.limits);
                if let Some([low, high]) = limits.filter(|[low, high]| !(low..=high).contains(&value)) {
                    terminal::warn(format_args!(
                        "joint {name:?} is set to {value}, outside its limits of {low} to {high}"
                    ));
                }
            }
        }
        Ok(())
    }
}
