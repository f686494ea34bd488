//! Generational handles, and the arena that holds meshes, materials and textures behind them.
//!
//! A handle is an index and the generation that the index had when the handle was made. Each use of an index gets a new
//! generation, so an old handle never reaches a newer object. Each scene, and each clone of one, counts its generations
//! from a value of its own, so a handle that another scene made is refused too.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::{Error, Result};
use crate::stamps::Stamps;

/// The most writes to parts of one value that are told apart. Earlier ones are joined.
const MAX_WRITES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

/// A source of generations. A clone goes on from elsewhere, so that it never repeats those of the original.
#[derive(Debug)]
pub(crate) struct Generations(u32);

impl Generations {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        // Steps of 2³² over the golden ratio keep the starts of any few sources far apart.
        Self(NEXT.fetch_add(0x9E37_79B9, Ordering::Relaxed))
    }

    pub(crate) fn fresh(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(1);
        self.0
    }
}

impl Clone for Generations {
    fn clone(&self) -> Self {
        Self::new()
    }
}

macro_rules! handle_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Handle);

        impl $name {
            /// A small number that no other living object of this kind in the scene has. It is reused after removal.
            pub fn index(self) -> u32 {
                self.0.index
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({}v{:x})", stringify!($name), self.0.index, self.0.generation)
            }
        }
    };
}

handle_type!(
    /// A node of a [`Scene`](crate::Scene).
    NodeId
);
handle_type!(
    /// A [`Mesh`](crate::Mesh) held by a scene.
    MeshId
);
handle_type!(
    /// A [`Material`](crate::Material) held by a scene.
    MaterialId
);
handle_type!(
    /// A [`Texture`](crate::Texture) held by a scene.
    TextureId
);

/// An arena's value with its bookkeeping.
#[derive(Debug, Clone)]
pub struct Stored<T> {
    /// The value.
    pub value: T,
    /// The scene's clock when the value last changed. No two values share one.
    pub stamp: u64,
    pub(crate) users: u32,
    /// The slots of the nodes that use it, among others that did.
    pub(crate) user_slots: Vec<u32>,
    /// The clock when it was added or last replaced as a whole, and the writes to parts of it since.
    replaced: u64,
    writes: Vec<(u64, Region)>,
}

/// Columns and rows of a texture, or vertices of a mesh in the first.
pub type Region = [Range<u32>; 2];

impl<T> Stored<T> {
    fn new(value: T, stamp: u64) -> Self {
        Self { value, stamp, users: 0, user_slots: Vec::new(), replaced: stamp, writes: Vec::new() }
    }

    /// The parts that differ from the value that had this stamp; `None` if all of it may.
    pub fn written_since(&self, stamp: u64) -> Option<impl Iterator<Item = &Region>> {
        let later = self.writes.iter().filter(move |(written, _)| *written > stamp);
        (self.replaced <= stamp).then(|| later.map(|(_, region)| region))
    }
}

/// Values behind generational handles.
#[derive(Debug, Clone)]
pub struct Arena<T> {
    kind: &'static str,
    generations: Generations,
    entries: Vec<(u32, Option<Stored<T>>)>,
    free: Vec<u32>,
    stamps: Stamps,
}

impl<T> Arena<T> {
    pub(crate) fn new(kind: &'static str) -> Self {
        Self { kind, generations: Generations::new(), entries: Vec::new(), free: Vec::new(), stamps: Stamps::default() }
    }

    /// The scene's clock at the last change to any value.
    pub fn stamp(&self) -> u64 {
        self.stamps.latest()
    }

    /// The indices whose values were added, changed or removed after a stamp, ascending.
    pub fn changed_since(&self, stamp: u64) -> Vec<u32> {
        self.stamps.since(stamp)
    }

    /// One more than the highest index ever in use.
    pub fn capacity(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The value at an index, if there is one.
    pub fn at(&self, index: u32) -> Option<&Stored<T>> {
        self.entries.get(index as usize)?.1.as_ref()
    }

    pub(crate) fn insert(&mut self, value: T, stamp: u64) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push((0, None));
            self.capacity() - 1
        });
        let (generation, entry) = &mut self.entries[index as usize];
        *generation = self.generations.fresh();
        *entry = Some(Stored::new(value, stamp));
        self.stamps.touch(index as usize, stamp);
        Handle { index, generation: *generation }
    }

    pub(crate) fn get(&self, handle: Handle) -> Result<&Stored<T>> {
        match self.entries.get(handle.index as usize) {
            Some((generation, Some(stored))) if *generation == handle.generation => Ok(stored),
            _ => Err(Error::StaleHandle { kind: self.kind, index: handle.index }),
        }
    }

    pub(crate) fn replace(&mut self, handle: Handle, value: T, stamp: u64) -> Result<T> {
        let stored = self.change(handle, stamp)?;
        (stored.replaced, stored.writes) = (stamp, Vec::new());
        Ok(std::mem::replace(&mut stored.value, value))
    }

    /// The value, to change one region of it.
    pub(crate) fn write(&mut self, handle: Handle, region: Region, stamp: u64) -> Result<&mut T> {
        let stored = self.change(handle, stamp)?;
        if stored.writes.len() == MAX_WRITES {
            let (_, oldest) = stored.writes.remove(0);
            for (range, old) in stored.writes[0].1.iter_mut().zip(oldest) {
                *range = range.start.min(old.start)..range.end.max(old.end);
            }
        }
        stored.writes.push((stamp, region));
        Ok(&mut stored.value)
    }

    fn change(&mut self, handle: Handle, stamp: u64) -> Result<&mut Stored<T>> {
        self.get(handle)?;
        self.stamps.touch(handle.index as usize, stamp);
        let stored = self.entries[handle.index as usize].1.as_mut().expect("the handle was just checked");
        stored.stamp = stamp;
        Ok(stored)
    }

    /// Removes a value that nothing uses. `name` finds its name for the error.
    pub(crate) fn remove(&mut self, handle: Handle, stamp: u64, name: impl Fn(&T) -> Option<&str>) -> Result<T> {
        let stored = self.get(handle)?;
        if stored.users > 0 {
            let what = crate::error::describe(self.kind, name(&stored.value));
            return Err(Error::InUse { what, users: stored.users });
        }
        self.free.push(handle.index);
        self.stamps.touch(handle.index as usize, stamp);
        Ok(self.entries[handle.index as usize].1.take().expect("the handle was just checked").value)
    }

    /// Counts references to a value whose handle is known to be good.
    pub(crate) fn count_users(&mut self, handle: Handle, change: i32) {
        if let Some(stored) = &mut self.entries[handle.index as usize].1 {
            stored.users = stored.users.wrapping_add_signed(change);
        }
    }

    /// The same for the node in a slot. `still_uses` tells which of the slots that have used the value do so now.
    pub(crate) fn count_node(&mut self, handle: Handle, slot: u32, change: i32, still_uses: impl Fn(u32) -> bool) {
        self.count_users(handle, change);
        let Some(Stored { users, user_slots, .. }) = &mut self.entries[handle.index as usize].1 else { return };
        if change > 0 {
            user_slots.push(slot);
        } else if user_slots.len() > 2 * *users as usize + 16 {
            user_slots.retain(|&slot| still_uses(slot));
            user_slots.sort();
            user_slots.dedup();
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle, &Stored<T>)> {
        (0..).zip(&self.entries).filter_map(|(index, (generation, entry))| {
            Some((Handle { index, generation: *generation }, entry.as_ref()?))
        })
    }

    pub(crate) fn unused(&self) -> Vec<Handle> {
        self.iter().filter(|(_, stored)| stored.users == 0).map(|(handle, _)| handle).collect()
    }
}
