//! The passes of a frame and of a query. Those that draw surfaces do so through a [`SurfacePass`](crate::draws::SurfacePass),
//! and know no drawable.

pub(crate) mod depth;
pub(crate) mod diagnostics;
pub(crate) mod environment;
pub(crate) mod eye_dome;
pub(crate) mod glass;
pub(crate) mod ground;
pub(crate) mod ids;
pub(crate) mod lens;
pub(crate) mod light_clusters;
pub(crate) mod linework;
pub(crate) mod outline;
pub(crate) mod output;
pub(crate) mod overlay;
pub(crate) mod shadows;
pub(crate) mod ssao;
pub(crate) mod transparency;
