//! The flags that hide, isolate or ghost nodes by name.

use clap::Args;
use scumble::{Ghost, NodeId, Scene, View};

use crate::{BadUsage, Result};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "What is shown")]
pub struct VisibilityFlags {
    /// Leave out the nodes with this name, and all below them; may be repeated
    #[arg(long, value_name = "NAME")]
    hide: Vec<String>,
    /// Show only the nodes with this name, and all below them; may be repeated
    #[arg(long, value_name = "NAME")]
    isolate: Vec<String>,
    /// Draw the nodes with this name translucent, and let picks pass through them; may be repeated
    #[arg(long, value_name = "NAME")]
    ghost: Vec<String>,
}

/// All nodes that have one of some names; `None` if no name is given.
pub fn named(scene: &Scene, flag: &str, names: &[String]) -> Result<Option<Vec<NodeId>>> {
    let mut nodes = Vec::new();
    for name in names {
        let before = nodes.len();
        nodes.extend(scene.nodes().filter(|&node| scene.name(node) == Ok(Some(name))));
        if nodes.len() == before {
            return Err(BadUsage(format!("{flag}: no node is named {name:?}; `scumble inspect` lists them")).into());
        }
    }
    Ok((!names.is_empty()).then_some(nodes))
}

impl VisibilityFlags {
    /// Each flag replaces what the first input says of its kind.
    pub fn apply(&self, scene: &Scene, view: &mut View) -> Result {
        let shown = &mut view.visibility;
        if let Some(nodes) = named(scene, "--hide", &self.hide)? {
            shown.hidden = nodes.into_iter().collect();
        }
        shown.isolated =
            named(scene, "--isolate", &self.isolate)?.map(FromIterator::from_iter).or(shown.isolated.take());
        shown.ghost = named(scene, "--ghost", &self.ghost)?.map(Ghost::new).or(shown.ghost.take());
        Ok(())
    }
}
