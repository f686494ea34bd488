//! The scene: flat arrays of nodes behind generational handles, and what is derived from them on demand.
//!
//! Every change advances one clock and [stamps](crate::stamps) what it touched. A renderer remembers the clock of its last
//! frame and uploads what has a later stamp, so the scene keeps no record of its readers.

mod assets;
mod build;
mod bulk;
mod change;
mod coloring;
mod derived;
mod effects;
mod extent;
mod facts;
mod fonts;
mod groupings;
mod hierarchy;
mod instances;
mod layouts;
mod locate;
mod marking;
mod motion;
mod nodes;
mod overrides;
mod pages;
mod queries;
mod reach;
mod rough_bounds;
mod shelf;
mod slots;
mod traverse;
mod world;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use build::Listing;
use change::Change;
use derived::Derived;
pub(crate) use instances::SavedInstances;
pub use layouts::{FlatMesh, Group, Layout, Mark, MarkKind, MaskKind};
pub use locate::MeshPoint;
pub use marking::{Marked, Marking};
pub use motion::{Revision, StepPose};
pub(crate) use reach::Ruler;
pub use rough_bounds::Moment;
pub(crate) use shelf::Shelved;
pub use slots::Look;
pub(crate) use slots::{NONE, ROOT, Slots};
pub use world::Posed;
pub use world::deform::Deformation;
pub(crate) use world::deform::Windings;

use crate::bounds::Aabb;
use crate::handle::Arena;
use crate::list::{Numbered, PickTable, RenderList};
use crate::material::Material;
use crate::mesh::MeshRecord;
use crate::stamps::merged;
use crate::texture::Texture;
use crate::up::UpAxis;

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
/// An edit costs time in proportion to what it touches, and so does the next frame's share of it.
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
    /// The clock at the last change to which nodes deform, or to how one does but for its pose.
    rig: u64,
    time: f64,
    up: UpAxis,
    fallback_fonts: Vec<crate::vector::Font>,
    step: motion::Step,
    pub(crate) slots: Slots,
    pub(crate) meshes: Arena<MeshRecord>,
    pub(crate) materials: Arena<Material>,
    pub(crate) textures: Arena<Texture>,
    pages: pages::Pages,
    overrides: overrides::Inherited,
    shelves: Vec<shelf::Shelf>,
    listing: Derived<Listing>,
    /// For the pose that is shown, and for the current step while the two differ.
    worlds: [Derived<world::World>; 2],
    /// For the same two poses.
    layouts: [Derived<layouts::Layouts>; 2],
    bounds: Derived<Aabb>,
    rough_bounds: Derived<rough_bounds::BoundsTree>,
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
            rig: 0,
            time: 0.0,
            up: UpAxis::Y,
            fallback_fonts: Vec::new(),
            step: motion::Step::default(),
            slots: Slots::new(),
            meshes: Arena::new("mesh"),
            materials: Arena::new("material"),
            textures: Arena::new("texture"),
            pages: Default::default(),
            overrides: Default::default(),
            shelves: Vec::new(),
            listing: Derived::default(),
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

    /// The axis that points up. It is +Y at first.
    pub fn up(&self) -> UpAxis {
        self.up
    }

    /// Sets the axis that environments, grids, framing and orbits take for up, and that later imports are stood along. No node
    /// moves, and picks give the coordinates that they gave.
    pub fn set_up(&mut self, up: UpAxis) {
        if up != std::mem::replace(&mut self.up, up) {
            self.tick();
        }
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
        &self.listing().list
    }

    fn listing(&self) -> &Listing {
        self.listing.get(|stale| Listing::update(self, stale))
    }

    /// The nodes and instances that have been visited so far to keep the render list, the world transforms and the rough
    /// bounds up to date. It asks for all three.
    pub(crate) fn visited(&self) -> u64 {
        self.listing().visited + self.posed(StepPose::Interpolated).visited() + self.bounds_tree().visited
    }

    /// The numbers of the marks or shapes that have been listed, edited or freed after a stamp, ascending.
    pub(crate) fn changed_since(&self, kind: &Numbered<u32>, stamp: u64) -> Vec<u32> {
        let edited = self.slots.edited.since(stamp).into_iter().filter_map(|slot| kind.number_of(slot.into()));
        merged([kind.stamps.since(stamp), edited.collect()])
    }

    /// The table that gives ids their meaning. It is shared until the scene's structure changes, and a clone of the
    /// `Arc` keeps its meaning after that. Making it visits every node that is shown, which picks never do.
    pub fn pick_table(&self) -> &Arc<PickTable> {
        self.render_list().ranking().table()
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

    /// Advances the clock for a change to what the render list holds. A node that leaves must still have its parent.
    fn restructure(&mut self, change: Change) -> u64 {
        self.structure = self.tick();
        let (slots, listing) = (&self.slots, self.listing.outdated());
        if slots.deformers.get(change.slot()).is_some() {
            self.rig = self.structure;
        }
        if let Some(listing) = listing {
            listing.changes.push(change);
            // A painter group is listed as a whole.
            let is_painter = |&slot: &u32| slots.groupings.get(slot).as_ref().is_some_and(|it| it.painter.is_some());
            let lineage = slots.lineage(change.slot()).take_while(|_| slots.groupings.len() > 0);
            listing.changes.extend(lineage.filter(is_painter).last().map(Change::Subtree));
        }
        // Edits with no frame between them must not take more and more memory.
        listing.take_if(|listing| listing.changes.len() > 2 * slots.len() + 4096);
        self.structure
    }

    /// The same for a change to the hierarchy.
    fn relink(&mut self, change: Change) -> u64 {
        self.hierarchy = self.restructure(change);
        self.hierarchy
    }
}

impl PickTable {
    /// Replaces the contents with the candidates of a scene, in the memory that the table already has.
    pub fn rebuild(&mut self, scene: &Scene) {
        scene.render_list().ranking().fill(self);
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
