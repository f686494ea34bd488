//! From the assembler's order to draw calls, for any kind of drawable in any pass.
//!
//! A [`Queue`] is one phase's items in drawing order, cut into [`Call`]s. A pass says what it makes of surfaces in a
//! [`SurfacePass`]. Each [`Drawable`] then turns its own calls into plain draws for that pass, and the pass records the
//! resulting [`DrawList`] a render layer at a time. Before each stretch of those, a drawable may rasterise samples
//! itself. What has too many layers to draw is a [`Medium`]. So passes know no drawable, and drawables no pass.
//!
//! In shaders the two meet at the module `pass`: a colour stage ends in its `write_color`, and an id stage in `write_id`.

mod call;
mod census;
mod direct;
mod drawable;
mod entry;
mod groups;
mod list;
mod listed;
mod order;
pub(crate) mod owners;
mod pass;
mod patched;
mod path;
mod pieces;
mod queue;
mod scene;
pub(crate) mod visibility;

pub(crate) use call::{Call, CallKind};
pub(crate) use census::{Class, Load, RUN, Round, work_budget};
pub(crate) use drawable::{Drawable, Kept, Medium, Pen, Surfaces, Walk};
pub(crate) use entry::ENTRY_BUFFER;
pub(crate) use groups::Groups;
pub(crate) use list::{Command, DrawList, Place, Setup, SetupId};
pub(crate) use order::{Orders, SortedQueues};
pub(crate) use pass::{Output, Purpose, Role, SurfacePass};
pub(crate) use queue::Queue;
pub(crate) use scene::UploadedScene;
