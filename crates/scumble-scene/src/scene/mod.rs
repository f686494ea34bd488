//! The scene: flat arrays of nodes behind generational handles, and what is derived from them on demand.
//!
//! Every change advances one clock and stamps what it touched. A renderer remembers the clock of its last frame and
//! uploads what has a later stamp, so the scene keeps no record of its readers.

mod assets;
mod build;
mod derived;
mod effects;
mod extent;
mod groupings;
mod hierarchy;
mod instances;
mod layouts;
mod motion;
mod nodes;
mod picks;
mod queries;
mod reach;
mod slots;
mod traverse;
mod world;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use derived::Derived;
pub use layouts::{FlatMesh, Layout, Mark, MarkKind, MaskKind};
pub use motion::{Revision, StepPose};
pub(crate) use reach::Ruler;
pub use slots::{CHUNK, Look};
pub(crate) use slots::{NONE, ROOT, Slots};
pub use world::Posed;
pub use world::deform::Deformation;
pub(crate) use world::deform::Windings;

use crate::bounds::Aabb;
use crate::handle::Arena;
use crate::list::{PickTable, RenderList};
use crate::material::Material;
use crate::mesh::MeshRecord;
use crate::texture::Texture;

/// A number that no other scene in the process has, and a sign of life. A clone gets new ones.
#[derive(Debug)]
struct Identity(u64, Arc<()>);

impl Identity {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed), Arc::new(()))
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::new()
    }
}

/// A hierarchy of nodes, with the meshes, materials and textures that they use.
///
/// Moving a node, or changing its tint or a material's numbers, costs time in proportion to what changed. Adding,
/// removing, hiding or mirroring a node changes the scene's *structure*: the next frame then rebuilds the render list,
/// in time proportional to the whole scene, once however many such changes there were.
///
/// A handle works in the clones that were made of its scene while its object existed.
///
/// # Errors
///
/// A call that fails changes nothing. Any that takes a handle can give [`StaleHandle`](crate::Error::StaleHandle), and any
/// that takes a value to draw can give [`Invalid`](crate::Error::Invalid), with the cause. Besides those,
/// [`set_parent`](Self::set_parent) can give [`Cycle`](crate::Error::Cycle), and removing a mesh, material or texture
/// [`InUse`](crate::Error::InUse).
#[derive(Clone)]
pub struct Scene {
    identity: Identity,
    clock: u64,
    /// The clock at the last change that could show in a picture.
    shown: u64,
    /// The clock at the last change to what the render list holds.
    structure: u64,
    /// The clock at the last change to who is whose parent, or to which nodes deform.
    hierarchy: u64,
    /// The clock at the last change to lines, points, sprites or particles that left the structure alone.
    marks_stamp: u64,
    /// The same for paths and text.
    art_stamp: u64,
    time: f64,
    step: motion::Step,
    pub(crate) slots: Slots,
    pub(crate) meshes: Arena<MeshRecord>,
    pub(crate) materials: Arena<Material>,
    pub(crate) textures: Arena<Texture>,
    list: Derived<RenderList>,
    pick_table: Derived<Arc<PickTable>>,
    /// For the pose that is shown, and for the current step while the two differ.
    worlds: [Derived<world::World>; 2],
    /// For the same two poses.
    layouts: [Derived<layouts::Layouts>; 2],
    bounds: Derived<Aabb>,
    rough_bounds: Derived<Aabb>,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self {
            identity: Identity::new(),
            clock: 0,
            shown: 0,
            structure: 0,
            hierarchy: 0,
            marks_stamp: 0,
            art_stamp: 0,
            time: 0.0,
            step: motion::Step::default(),
            slots: Slots::new(),
            meshes: Arena::new("mesh"),
            materials: Arena::new("material"),
            textures: Arena::new("texture"),
            list: Derived::default(),
            pick_table: Derived::default(),
            worlds: Default::default(),
            layouts: Default::default(),
            bounds: Derived::default(),
            rough_bounds: Derived::default(),
        }
    }

    /// A number that grows with every change, so that a host can skip frames that would look the same.
    pub fn version(&self) -> u64 {
        self.clock
    }

    /// The [`version`](Self::version) at the last change of structure: to what is drawn, rather than where.
    pub fn structure_version(&self) -> u64 {
        self.structure
    }

    /// The [`version`](Self::version) when a node, an instance or a skin was last added, removed or given another
    /// parent, so that a host knows when to list the nodes again.
    pub fn hierarchy_version(&self) -> u64 {
        self.hierarchy
    }

    /// The time that [emitters](crate::Emitter) are shown at, in seconds. It starts at 0.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets the time that emitters are shown at. It may jump, and go back.
    pub fn set_time(&mut self, seconds: f64) -> crate::Result<()> {
        if !seconds.is_finite() {
            return Err(crate::Error::invalid("scene", None, "its time must be finite"));
        }
        if seconds != std::mem::replace(&mut self.time, seconds) {
            self.tick();
        }
        Ok(())
    }

    /// The clock at the last change to marks that left the structure alone.
    pub(crate) fn marks_stamp(&self) -> u64 {
        self.marks_stamp
    }

    /// Changes whenever the structure, a path or a text does.
    pub(crate) fn art_stamp(&self) -> u64 {
        self.art_stamp.max(self.structure)
    }

    /// A number that no other scene in the process has.
    pub(crate) fn identity(&self) -> u64 {
        self.identity.0
    }

    /// A reference that dies with the scene.
    pub(crate) fn liveness(&self) -> Weak<()> {
        Arc::downgrade(&self.identity.1)
    }

    /// What is drawn, in traversal order.
    pub(crate) fn render_list(&self) -> &RenderList {
        self.list.get(|stale| RenderList::build(self, self.structure, stale))
    }

    /// The table that gives ids their meaning. It is shared until the scene's structure changes, and a clone of the
    /// `Arc` keeps its meaning after that.
    pub fn pick_table(&self) -> &Arc<PickTable> {
        self.pick_table.get(|stale| {
            let mut table: PickTable = stale.and_then(Arc::into_inner).unwrap_or_default();
            table.rebuild(self);
            Arc::new(table)
        })
    }

    /// Advances the clock for a change, and returns its stamp.
    pub(crate) fn tick(&mut self) -> u64 {
        self.worlds.iter_mut().for_each(Derived::invalidate);
        self.layouts.iter_mut().for_each(Derived::invalidate);
        self.bounds.invalidate();
        self.rough_bounds.invalidate();
        self.clock += 1;
        self.shown = self.clock;
        self.clock
    }

    /// Advances the clock for a change to what the render list holds.
    pub(crate) fn restructure(&mut self) -> u64 {
        self.list.invalidate();
        self.pick_table.invalidate();
        self.structure = self.tick();
        self.structure
    }

    /// Advances the clock for a change to the hierarchy.
    fn relink(&mut self) -> u64 {
        self.hierarchy = self.restructure();
        self.hierarchy
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene").field("nodes", &self.len()).field("version", &self.clock).finish_non_exhaustive()
    }
}
