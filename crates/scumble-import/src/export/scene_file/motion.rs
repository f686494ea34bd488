//! Clips and robots. Those of a file that is named come with it, and the rest are written out.

use scumble_scene::{Animation, Interpolation, Joint, Keyframes, Mimic, NodeId, Robot, Scene, Track, Transform};

use super::json::{Json, Keys, put_differing};
use super::plan::Plan;
use super::writer::Writer;
use crate::error::Result;
use crate::export::subject::Subject;
use crate::{origins, spelling};

pub(super) struct Motion<'a> {
    clips: Vec<Animation>,
    robots: Vec<&'a Robot>,
    /// For each use, whether its file's clips are wanted.
    pub keeps_clips: Vec<bool>,
}

impl<'a> Motion<'a> {
    pub fn new(subject: &Subject<'a>, plan: &Plan<'a>) -> Self {
        let mut clips = Pool::new(subject.clips());
        let mut robots = Pool::new(subject.robots().collect());
        let mut keeps_clips = Vec::new();
        for used in &plan.uses {
            let own = Vec::from_iter(used.clips.iter().map(|clip| origins::surviving(subject.scene, clip)));
            keeps_clips.push(clips.take_all(&own));
            used.robots.iter().for_each(|robot| _ = robots.take_all(&[robot]));
        }
        Self { clips: clips.rest(), robots: robots.rest(), keeps_clips }
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let driven = self.clips.iter().flat_map(|clip| &clip.tracks).map(|(node, _)| *node);
        driven.chain(self.robots.iter().flat_map(|robot| robot.joints()).map(|joint| joint.node))
    }
}

/// A list whose entries are mostly taken in their order.
struct Pool<T> {
    entries: Vec<Option<T>>,
    next: usize,
}

impl<T: PartialEq> Pool<T> {
    fn new(entries: Vec<T>) -> Self {
        Self { entries: entries.into_iter().map(Some).collect(), next: 0 }
    }

    /// Takes all of some entries, or none if one is missing.
    fn take_all(&mut self, wanted: &[T]) -> bool {
        let mut taken = Vec::new();
        for one in wanted {
            let mut places = (self.next..self.entries.len()).chain(0..self.next);
            let Some(place) = places.find(|&place| self.entries[place].as_ref() == Some(one)) else {
                taken.into_iter().for_each(|(place, entry)| self.entries[place] = entry);
                return false;
            };
            taken.push((place, self.entries[place].take()));
            self.next = place + 1;
        }
        true
    }

    fn rest(self) -> Vec<T> {
        self.entries.into_iter().flatten().collect()
    }
}

impl Writer<'_> {
    /// The keys `animations` and `robots`.
    pub fn motion(&mut self, motion: &Motion<'_>, plan: &Plan<'_>) -> Result<Keys> {
        let mut keys = Keys::default();
        keys.put_list("animations", motion.clips.iter().map(|clip| self.clip(clip, plan)).collect::<Result<Vec<_>>>()?);
        keys.put_list("robots", motion.robots.iter().map(|own| robot(own, self.scene, plan)));
        Ok(keys)
    }

    fn clip(&mut self, clip: &Animation, plan: &Plan<'_>) -> Result<Keys> {
        let mut tracks =
            Vec::from_iter(clip.tracks.iter().map(|(node, track)| self.track("node", plan.ids[node], track)));
        for (material, track) in &clip.material_tracks {
            let place = self.material(*material)?;
            tracks.push(self.track("material", place, track));
        }
        let mut keys = Keys::default().with("name", &clip.name);
        keys.put_unless("looping", clip.looping, false);
        keys.put_list("tracks", tracks);
        Ok(keys)
    }

    fn track(&mut self, key: &str, target: usize, track: &Track) -> Keys {
        let part = |part: &Keyframes| {
            let values = self.binary.made_array(part.values()).unwrap_or_else(|| Json::list([0; 0]));
            let mut keys = Keys::default().with("times", self.binary.made_array(part.times())).with("values", values);
            keys.put_unless("interpolation", part.interpolation(), Interpolation::Linear);
            keys
        };
        let keys = Keys::default().with(key, target).with("value", spelling::animated_word(track.animated()));
        keys.with("keyframes", Json::list(track.keyframes().iter().map(part)))
    }
}

/// Without the joints whose nodes were removed.
fn robot(robot: &Robot, scene: &Scene, plan: &Plan<'_>) -> Keys {
    let kept = Vec::from_iter((0..robot.joints().len()).filter(|&index| scene.contains(robot.joints()[index].node)));
    let mimic = |mimic: Mimic| {
        let mut keys = Keys::default().with("joint", kept.binary_search(&mimic.joint).ok()?);
        put_differing!(keys, mimic, Mimic::new(0); multiplier, offset);
        Some(keys)
    };
    let joint = |joint: &Joint| {
        let mut origin = Keys::default();
        put_differing!(origin, joint.origin, Transform::IDENTITY; translation, rotation, scale, shear);
        let keys =
            Keys::default().with("name", &joint.name).with("node", plan.ids[&joint.node]).with("kind", joint.kind);
        let keys = keys.with("axis", joint.axis).with("origin", origin.any());
        keys.with("limits", joint.limits).with("mimic", joint.mimic.and_then(mimic))
    };
    let joints = Json::list(kept.iter().map(|&index| joint(&robot.joints()[index])));
    Keys::default().with("name", robot.name()).with("joints", joints)
}
