//! What can go wrong in drawing a frame, and what is worth a word although the frame was drawn.

use std::path::PathBuf;

use scumble_scene::NodeId;

/// The result of a call on a renderer.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a frame could not be drawn or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene refused a call, or the view is invalid.
    #[error(transparent)]
    Scene(#[from] scumble_scene::Error),
    /// A file could not be imported.
    #[error(transparent)]
    Import(#[from] scumble_import::Error),
    /// No graphics adapter was found.
    #[error(
        "no graphics adapter was found ({cause}); without a GPU, install Mesa's software Vulkan driver (on Debian and Ubuntu, \
        `apt install mesa-vulkan-drivers libvulkan1`); for NVIDIA's in a container, set NVIDIA_DRIVER_CAPABILITIES=all"
    )]
    #[non_exhaustive]
    NoAdapter {
        /// What wgpu said.
        cause: String,
    },
    /// The device could not be made, ran out of memory, hung or was lost. A new renderer on a new device draws the same scene.
    #[error("the graphics device failed: {cause}")]
    #[non_exhaustive]
    Device {
        /// What happened.
        cause: String,
    },
    /// The device is below the least that Scumble needs, which any that meets WebGPU's default limits has.
    #[error("the graphics device is too limited: its {name} is {found}, and must be at least {needed}")]
    #[non_exhaustive]
    DeviceLimit {
        /// The field of [`wgpu::Limits`].
        name: &'static str,
        /// The device's value.
        found: u64,
        /// The least that will do.
        needed: u64,
    },
    /// The device's back end or driver could not build a pipeline.
    #[error("the graphics driver could not compile the shader {entry:?}: {cause}")]
    #[non_exhaustive]
    Compile {
        /// The shader's entry point.
        entry: &'static str,
        /// What wgpu said.
        cause: String,
    },
    /// A [`Ticket`](crate::Ticket) has no answer to give. The renderer and its device are unharmed.
    #[error("the ticket has no answer: {cause}")]
    #[non_exhaustive]
    NoAnswer {
        /// Either its encoder was dropped unsubmitted, or it has answered already.
        cause: &'static str,
    },
    /// Something exceeds a limit of the device.
    #[error("{what} needs {needed} {unit}, but the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What does not fit.
        what: String,
        /// How much it needs.
        needed: u64,
        /// How much the device or the renderer allows.
        limit: u64,
        /// What the two numbers count.
        unit: &'static str,
    },
    /// A texture of the host's cannot be used as asked.
    #[error("the {role} cannot be used: {cause}")]
    #[non_exhaustive]
    HostTexture {
        /// What it was given as.
        role: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// The parts of a batch do not fit together, or it asks for what cannot be given.
    #[error("the batch cannot be drawn: {cause}")]
    #[non_exhaustive]
    Batch {
        /// What is wrong, and what to do.
        cause: String,
    },
    /// A material's own WGSL has a mistake in it.
    #[error("material shader{}, line {line}: {cause}", name.as_ref().map(|name| format!(" {name:?}")).unwrap_or_default())]
    #[non_exhaustive]
    Shader {
        /// The shader's name, or else that of a material that uses it.
        name: Option<String>,
        /// The line of its source, counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A file could not be written. Any file that was there is unchanged.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Save {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl Error {
    pub(crate) fn batch(cause: impl Into<String>) -> Self {
        Self::Batch { cause: cause.into() }
    }

    pub(crate) fn device(cause: impl std::fmt::Display) -> Self {
        Self::Device { cause: cause.to_string() }
    }

    /// Fails if `needed` exceeds `limit`.
    pub(crate) fn check_limit(what: impl std::fmt::Display, needed: u64, limit: u64, unit: &'static str) -> Result<()> {
        if needed <= limit { Ok(()) } else { Err(Self::TooLarge { what: what.to_string(), needed, limit, unit }) }
    }
}

/// Something that a frame left out. Each is reported once, in the first frame that it applies to.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// A node's transform holds a NaN or an infinity, so neither it nor its subtree is drawn.
    #[non_exhaustive]
    NonFiniteTransform {
        /// The node.
        node: NodeId,
        /// Its name.
        name: Option<String>,
        /// The instance, if the transform is an instance's.
        instance: Option<u32>,
    },
    /// One row of a picture had more fragments than exact transparency has memory for, so some are out of order.
    /// This is reported for each such picture.
    TooManyFragments,
    /// A material has more different textures than the device can bind, so the last of its layers' are left out.
    #[non_exhaustive]
    TooManyTextures {
        /// How many are read.
        limit: usize,
    },
    /// The scene has more lights than a view can use, so the last ones in traversal order do not shine.
    #[non_exhaustive]
    TooManyLights {
        /// How many shine.
        limit: usize,
    },
    /// The lights want more shadow maps than a view can use, so the last ones in traversal order cast no shadows.
    #[non_exhaustive]
    TooManyShadows {
        /// How many maps there can be. A point light takes six.
        limit: usize,
    },
    /// The usual name of a legend of ids is that of another kind of file, which is left as it is.
    #[non_exhaustive]
    LegendRenamed {
        /// That file.
        taken: PathBuf,
        /// Where the legend is written.
        path: PathBuf,
    },
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NonFiniteTransform { node, name, instance } => {
                if let Some(instance) = instance {
                    write!(f, "instance {instance} of ")?;
                }
                match name {
                    Some(name) => write!(f, "node {name:?}")?,
                    None => write!(f, "node {}", node.index())?,
                }
                write!(f, " is left out: its transform is not finite")
            }
            Self::TooManyFragments => write!(f, "there are too many blended layers to put them all in order"),
            Self::TooManyTextures { limit } => {
                write!(f, "a material has more than {limit} textures; the rest are left out")
            }
            Self::TooManyShadows { limit } => write!(f, "the last lights cast no shadows: there are only {limit} maps"),
            Self::TooManyLights { limit } => write!(f, "only the first {limit} lights shine"),
            Self::LegendRenamed { taken, path } => {
                write!(f, "{} is not a legend, so it is kept, and the legend is {}", taken.display(), path.display())
            }
        }
    }
}
