//! What Scumble's other crates need of this one. None of it is part of the stable interface.
//!
//! The methods are private to this crate, and documented where they are written. Importing [`methods`] makes them callable.

pub use crate::camera::Frame;
pub use crate::color_map::ColorTable;
pub use crate::environment::{Panorama, PanoramaImage};
pub use crate::figure::Figure;
pub use crate::file_stamp::FileStamp;
pub use crate::handle::{Arena, Region, Stored};
pub use crate::list::{
    BatchKey, Batches, Blend, DrawState, FlatList, Geometry, Item, ListedBatch, MarkRole, MarkSource, Marks, Numbered,
    Overlay, Phase, Ranking, Record, RenderList, Rope, ShapeDraw, ShapePart, Sheet, Splice, Tally, TextureBinding,
    TextureSet, TextureSource, Traits,
};
pub use crate::marks::{Brood, Chunk, Segment, Series};
pub use crate::material::Lobes;
pub use crate::mesh::{Bends, CLUSTER, Cluster, Clusters, Deviation, Hierarchy, LodCluster, MeshRecord, bends_of};
pub use crate::objects::ObjectKey;
pub use crate::order::{Batch, Merging, Ordered, Orderer, Showing, Shown};
pub use crate::scene::{
    Deformation, FlatMesh, Group, Layout, Look, Mark, MarkKind, Marked, Marking, MaskKind, Moment, Posed, Revision,
};
pub use crate::sdf::{Fold, Leaf, Op, Primitive, sdf_from_program};
pub use crate::section::is_cut;
pub use crate::snap::{Sighting, Surroundings};
pub use crate::stamps::{CHUNK, Stamps, merged, slots_in};
pub use crate::vector::{Lettering, Rect, Stance};
pub use crate::view::{Window, WindowRole};
pub use crate::volume::Survey;
pub use crate::warp::{Face, Warp};
pub use crate::worlds::{Variation, Varied};

/// Declares a trait whose methods call the private ones of the same names.
macro_rules! share {
    ($($trait:ident for $type:ty {
        $(fn $name:ident(self: $receiver:ty $(, $argument:ident: $argument_type:ty)*) -> $result:ty;)*
    })*) => {$(
        pub trait $trait {
            $(fn $name(self: $receiver $(, $argument: $argument_type)*) -> $result;)*
        }

        impl $trait for $type {
            $(#[inline]
            fn $name(self: $receiver $(, $argument: $argument_type)*) -> $result {
                <$type>::$name(self $(, $argument)*)
            })*
        }
    )*};
}

pub mod methods {
    use std::borrow::Cow;
    use std::sync::{Arc, Weak};

    use glam::{DAffine2, DQuat, DVec2, DVec3, Vec2, Vec3};
    use kurbo::BezPath;

    use super::*;
    use crate::marks::Checked;
    use crate::*;

    share! {
        ColorMapMethods for ColorMap {
            fn table(self: &Self) -> ColorTable;
            fn range_with(self: &Self, scalars: &Scalars) -> [f64; 2];
            fn place_of(self: &Self, value: f64) -> Option<f64>;
            fn validate(self: &Self) -> Result<(), &'static str>;
        }
        ScalarsMethods for Scalars {
            fn extremes(self: &Self) -> [f64; 3];
        }
        SplatsMethods for Splats {
            fn identity(self: &Self) -> [usize; 2];
            fn validate(self: &Self) -> Result<(), String>;
        }
        VolumeMethods for Volume {
            fn validate(self: &Self) -> Result<(), &'static str>;
        }
        VoxelsMethods for Voxels {
            fn identity(self: &Self) -> usize;
            fn index_bounds(self: &Self) -> Aabb;
            fn survey(self: &Self) -> &Survey;
        }
        ContentMethods for Content {
            fn mapped_scalars(self: &Self) -> Option<(&ColorMap, &Scalars)>;
            fn mark_texture(self: &Self) -> Option<&TextureRef>;
            fn materials(self: &Self) -> impl Iterator<Item = MaterialId>;
            fn validate_marks(self: &Self) -> Checked;
        }
        DimensionMethods for Dimension {
            fn turned(self: Self, turn: DQuat) -> Dimension;
        }
        GroundMethods for Ground {
            fn level(self: &Self, up: DVec3, bounds: impl FnOnce() -> Aabb) -> Option<f64>;
        }
        EdgesMethods for Edges {
            fn validate(self: &Self) -> Result<(), &'static str>;
        }
        EffectMethods for Effect {
            fn widths(self: &Self) -> [f32; 2];
        }
        EffectsMethods for Effects {
            fn bands(self: &Self) -> [Option<(Effect, WhenHidden)>; 3];
            fn widths(self: &Self) -> [f32; 2];
        }
        EmitterMethods for Emitter {
            fn broods(self: &Self, time: f64) -> impl Iterator<Item = Brood>;
        }
        EnvironmentMethods for Environment {
            fn image(self: &Self) -> &Panorama;
            fn is_sunless(self: &Self) -> bool;
            fn give_up_sun(self: &mut Self) -> ();
            fn lighting_image(self: &Self) -> &Panorama;
            fn validate(self: &Self) -> Result<()>;
        }
        GridMethods for Grid {
            fn axis_colors_for(self: &Self, up: UpAxis) -> Option<[Color; 2]>;
        }
        LidarMethods for Lidar {
            fn warp(self: &Self) -> Result<Warp>;
        }
        LinesMethods for Lines {
            fn segments(self: &Self) -> Option<&Arc<[Segment]>>;
        }
        MaterialMethods for Material {
            fn lobes(self: &Self) -> Lobes;
            fn bindings(self: &Self) -> impl Iterator<Item = TextureBinding>;
        }
        MeshMethods for Mesh {
            fn all_scalars(self: &Self) -> impl Iterator<Item = &Scalars>;
            fn levels(self: &Self) -> impl Iterator<Item = &[u32]>;
        }
        MotionMethods for Motion {
            fn flow(self: &Self, points: &[Option<(u32, DVec3)>], camera: &Camera, size: [u32; 2]) -> Vec<[f32; 2]>;
        }
        NodeMethods for Node {
            fn check_shape(self: &Self) -> Result<()>;
        }
        OverridesMethods for Overrides {
            fn validate(self: &Self) -> Result<(), &'static str>;
        }
        ParticlesMethods for Particles {
            fn earlier(self: &Self) -> &[Vertices];
        }
        PathMethods for Path {
            fn curves(self: &Self) -> &BezPath;
            fn bounds(self: &Self) -> Rect;
            fn identity(self: &Self) -> usize;
        }
        PathShapeMethods for PathShape {
            fn outlines(self: &Self) -> impl DoubleEndedIterator<Item = (&Path, FillRule, &Paint)>;
            fn dash_count(self: &Self) -> u64;
        }
        PickTableMethods for PickTable {
            fn id_at(self: &Self, slot: u32) -> u32;
        }
        ProfileMethods for Profile {
            fn parts(self: &Self) -> (&[Vec2], f32);
        }
        ProjectionMethods for Projection {
            fn validate(self: &Self) -> Result<(), &'static str>;
            fn bends(self: &Self) -> bool;
            fn near_distance(self: &Self) -> f32;
        }
        SceneMethods for Scene {
            fn next_instance_index(self: &Self, node: NodeId) -> Result<u32>;
            fn object_key(self: &Self, slot: u32) -> ObjectKey;
            fn objects(self: &Self, is_wanted: &dyn Fn(ObjectKey) -> bool) -> Vec<(ObjectKey, Object)>;
            fn add_edges_to(self: &mut Self, nodes: &[(NodeId, Edges)]) -> Result<()>;
            fn edges_apart(self: &Self, node: NodeId) -> Result<(Option<Edges>, Content)>;
            fn set_node(self: &mut Self, id: NodeId, node: Node) -> Result<()>;
            fn mesh_arena(self: &Self) -> &Arena<MeshRecord>;
            fn material_arena(self: &Self) -> &Arena<Material>;
            fn texture_arena(self: &Self) -> &Arena<Texture>;
            fn source_of(self: &Self, texture: TextureId) -> TextureSource;
            fn can_cut_into_pieces(self: &Self, state: u32, mesh: u32) -> bool;
            fn effects_at(self: &Self, slot: u32) -> &Effects;
            fn overrides_at(self: &Self, slot: u32) -> &Overrides;
            fn size_of_marks(self: &Self, slot: u32, role: MarkRole, material: &Material) -> Size;
            fn selections(self: &Self) -> impl Iterator<Item = (NodeId, SelectionOutline)>;
            fn aspect_of(self: &Self, sprite: &Sprite) -> f32;
            fn clip_at(self: &Self, slot: u32) -> Option<&Clip>;
            fn changed_since(self: &Self, kind: &Numbered<u32>, stamp: u64) -> Vec<u32>;
            fn sheets_changed_since(self: &Self, stamp: u64) -> Vec<u32>;
            fn shown_skins(self: &Self) -> impl Iterator<Item = &Skin>;
            fn with_fallback_fonts(self: &Self, content: Content) -> Content;
            fn visited(self: &Self) -> u64;
            fn identity(self: &Self) -> u64;
            fn liveness(self: &Self) -> Weak<()>;
            fn render_list(self: &Self) -> &RenderList;
            fn content_at(self: &Self, slot: u32) -> &Content;
            fn look(self: &Self, slot: u32) -> Look;
            fn look_stamps(self: &Self) -> &Stamps;
            fn rough_bounds(self: &Self) -> Aabb;
            fn posed(self: &Self, pose: StepPose) -> Posed<'_>;
        }
        SdfMethods for Sdf {
            fn ops(self: &Self) -> &[Op];
            fn extent_numbers(self: &Self) -> [f32; 10];
            fn is_tree(self: &Self) -> bool;
            fn axial_reach(self: &Self) -> f32;
        }
        SpriteMethods for Sprite {
            fn aspect_with(self: &Self, texels: [u32; 2]) -> f32;
        }
        TextMethods for Text {
            fn lettering(self: &Self) -> &Arc<Lettering>;
            fn local_from_lettering(self: &Self) -> DAffine2;
        }
        TopologyMethods for Topology {
            fn corners(self: Self) -> u32;
        }
        VerticesMethods for Vertices {
            fn with_shared_positions(self: Self, positions: Arc<[Vec3]>) -> Vertices;
            fn with_shared_colors(self: Self, colors: Arc<[Color]>) -> Vertices;
            fn chunks(self: &Self) -> impl Iterator<Item = &Chunk>;
            fn largest_size(self: &Self) -> f32;
            fn series(self: &Self) -> (&Series<Vec3>, &Series<Color>, &Series<f32>);
        }
        ViewMethods for View {
            fn window(self: &Self) -> Window;
            fn whole(self: &Self) -> Cow<'_, View>;
            fn in_effect(self: &Self) -> Cow<'_, View>;
            fn reduced(self: &Self, side: u32) -> View;
            fn tile(self: &Self, corner: DVec2, size: [u32; 2], reduced: [u32; 2]) -> View;
            fn jittered(self: &Self, frame: u32) -> View;
            fn through_face(self: &Self, camera: Camera, size: [u32; 2]) -> View;
            fn has_overlay(self: &Self) -> bool;
            fn has_fixed_order(self: &Self, phase: Phase) -> bool;
            fn frame(self: &Self, scene: &Scene) -> Result<Frame>;
        }
        CameraMethods for Camera {
            fn frame_within(self: &Self, size: [u32; 2], bounds: Aabb) -> Result<Frame>;
        }
        WorldsMethods for Worlds {
            fn apply(self: &Self, scene: &Scene, world: usize, own: &mut Scene) -> Result<()>;
            fn nodes(self: &Self) -> [Vec<NodeId>; 6];
            fn are_alike(self: &Self) -> bool;
        }
    }
}
