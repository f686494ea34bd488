//! What exists in a Scumble picture: nodes, geometry, materials, cameras, lights and animation, as plain data.
//!
//! Nothing here touches a GPU. A [`Scene`] is the source of truth, and any number of renderers keep a copy of it.
//!
//! ```
//! use scumble_scene::{Color, Material, Mesh, Node, Scene, View};
//!
//! let mut scene = Scene::new();
//! let triangle = scene.add_mesh(Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [0, 1, 2]))?;
//! let red = scene.add_material(Material::new(Color::RED))?;
//! for x in 0..100 {
//!     scene.add(Node::mesh(triangle, red).at([f64::from(x), 0.0, 0.0]))?;
//! }
//! let view = View::framing(&scene, [1280, 720]);
//! assert_eq!(scene.plan(&view)?.draws, 1);
//! # Ok::<(), scumble_scene::Error>(())
//! ```
//!
//! Conventions are glTF's: right-handed, +Y up unless a scene [says otherwise](Scene::set_up), metres, and cameras and lights point down their -Z axis.

#[macro_use]
mod setters;

mod animation;
mod bounds;
mod camera;
mod circle;
mod color;
mod color_map;
mod diagnostic;
mod dimension;
mod distortion;
mod drawing;
mod edges;
mod environment;
mod error;
mod explosion;
mod eye_dome;
mod farthest;
mod figure;
mod file_stamp;
mod framing;
mod ground;
mod grown;
mod guides;
mod handle;
mod highlight;
mod history;
mod lidar;
mod light;
mod list;
mod marks;
mod material;
mod measure;
mod mesh;
mod metadata;
mod motion;
mod node;
mod objects;
mod orbit;
mod order;
mod robot;
mod scalars;
mod scene;
mod sdf;
mod section;
mod shadow;
mod shapes;
mod skin;
mod snap;
mod splats;
mod stamps;
mod standard_view;
mod style;
mod sunlight;
mod texture;
mod transform;
mod up;
mod vector;
mod view;
mod volume;
mod warp;
mod worlds;

pub use animation::{Animated, Animation, Interpolation, Keyframes, Track};
pub use bounds::Aabb;
pub use bytemuck;
pub use camera::{Camera, Intrinsics, Lens, Projection};
pub use circle::Circle;
pub use color::Color;
pub use color_map::{Category, ColorMap, ColorScale, Palette};
pub use diagnostic::Diagnostic;
pub use dimension::{Dimension, Unit};
pub use distortion::Distortion;
pub use drawing::{Drawing, DrawingStyle, HiddenEdges};
pub use edges::Edges;
pub use environment::Environment;
pub use error::{Error, Result};
pub use explosion::Explosion;
pub use eye_dome::EyeDome;
pub use framing::Framing;
pub use glam;
pub use ground::Ground;
pub use guides::{ColorBar, Guides, ScaleBar, TickedAxes};
pub use handle::{MaterialId, MeshId, NodeId, TextureId};
pub use highlight::Highlight;
pub use history::{Edit, History};
pub use lidar::Lidar;
pub use light::{Light, LightKind};
pub use list::{PickCandidate, PickTable};
pub use marks::{Burst, Dashes, Emitter, Grid, Lines, Particles, PointShape, Points, Sprite, Trail, Vertices};
pub use material::{AlphaMode, DepthBias, Material, MaterialShader, TextureSlot};
pub use measure::Measure;
pub use mesh::{Lod, Mesh, MeshVertices, MorphTarget, Topology};
pub use metadata::Metadata;
pub use motion::Motion;
pub use node::{Content, Instance, Node, Overrides, Part, Payload, Properties};
pub use objects::Object;
pub use orbit::Orbit;
pub use order::{BatchBreak, DrawCall, DrawPlan};
pub use robot::{Joint, JointKind, Mimic, Robot};
pub use scalars::{ScalarValues, Scalars};
pub use scene::{MeshPoint, Scene, StepPose};
pub use scumble_draw::{Flags, SortPoint};
pub use sdf::{Effect, Effects, Profile, Sdf, SdfShape, SelectionOutline, WhenHidden};
pub use section::Section;
pub use serde_json;
pub use shadow::{AmbientOcclusion, Shadow};
pub use skin::Skin;
pub use snap::{Snap, SnapKind};
pub use splats::{Splat, Splats};
pub use standard_view::StandardView;
pub use style::{Size, StrokeCap, StrokeJoin};
pub use texture::{BlockFormat, Compressed, Filter, Sampler, Texels, Texture, TextureRef, Wrap};
pub use transform::Transform;
pub use up::UpAxis;
pub use vector::{
    BlendSpace, Clip, FillRule, Font, Gradient, GradientKind, GradientSpread, Paint, Painter, PainterRole, Path,
    PathBuilder, PathShape, Stroke, Text, TextAlign,
};
pub use view::{BlendedSort, Ghost, Msaa, NodeSet, OpaqueSort, SavedView, ToneMapping, Transparency, View, Visibility};
pub use volume::{Volume, VolumeMode, Voxels};
pub use worlds::Worlds;

#[doc(hidden)]
pub mod internal;
