//! Plays the files' clips and particles.

use std::collections::BTreeSet;

use eframe::egui::{self, ComboBox, DragValue, Slider, Ui};
use scumble::import::Imported;
use scumble::{Animated, Animation, Content, Edit, History, NodeId, Scene};

use super::widgets::{self, Icon};
use crate::Result;
use crate::inputs::Inputs;

/// How long the timeline is, at least, where there are particles.
const PARTICLE_SECONDS: f64 = 10.0;

struct Clip {
    name: String,
    /// A file and one of its animations. `None` is what `--time` plays: the first of every file.
    source: Option<(usize, usize)>,
    seconds: f64,
}

pub struct Timeline {
    clips: Vec<Clip>,
    clip: usize,
    /// What puts back all that the clips drive as it was loaded, as one clip may leave alone what another changes.
    rest: Vec<Edit>,
    pub time: f64,
    pub playing: bool,
    looping: bool,
    speed: f64,
    /// The clip and time that the scene is posed in. Until the timeline is used, it stands as it was loaded.
    posed: (usize, f64),
}

impl Timeline {
    pub fn new(scene: &Scene, files: &[Imported], inputs: &Inputs) -> Self {
        let mut clips = Vec::new();
        for (file, imported) in files.iter().enumerate() {
            clips.extend(imported.animations.iter().enumerate().map(|(index, animation)| Clip {
                name: animation.name.clone().unwrap_or_else(|| format!("Clip {index}")),
                source: Some((file, index)),
                seconds: animation.duration(),
            }));
        }
        let emits = scene.nodes().any(|node| matches!(scene.content(node), Ok(Content::Particles(_))));
        let playing: Vec<&Animation> = files.iter().flat_map(Imported::playing).collect();
        let is_playing = |clip: &Clip| {
            clip.source.is_some_and(|(file, index)| {
                playing.iter().any(|&own| std::ptr::eq(own, &files[file].animations[index]))
            })
        };
        let mut clip = clips.iter().position(is_playing).unwrap_or(0);
        if emits || playing.len() > 1 {
            let seconds =
                playing.iter().map(|own| own.duration()).fold(if emits { PARTICLE_SECONDS } else { 0.0 }, f64::max);
            clips.insert(0, Clip { name: "Everything".into(), source: None, seconds });
            clip = 0;
        }
        let (rest, time) = (rest_pose(scene, files), inputs.time.unwrap_or(scene.time()));
        Self { clips, clip, rest, time, playing: false, looping: true, speed: 1.0, posed: (clip, time) }
    }

    pub fn is_empty(&self) -> bool {
        self.clips.is_empty()
    }

    /// Goes on from where the timeline was before a reload.
    pub fn resume(&mut self, old: &Self) {
        let name = old.clips.get(old.clip).map(|clip| &clip.name);
        if let Some(clip) = self.clips.iter().position(|clip| Some(&clip.name) == name) {
            (self.clip, self.time) = (clip, old.time);
            (self.playing, self.looping, self.speed) = (old.playing, old.looping, old.speed);
        }
    }

    pub fn toggle(&mut self) {
        let Some(clip) = self.clips.get(self.clip) else { return };
        self.playing = !self.playing;
        if self.playing && self.time >= clip.seconds {
            self.time = 0.0;
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let (icon, name) = if self.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            if widgets::icon_button(ui, icon, name).on_hover_text("Space").clicked() {
                self.toggle();
            }
            let clips = ComboBox::from_id_salt("clip").width(120.0).truncate();
            let name = |index: usize| widgets::one_line(&self.clips[index].name);
            if clips.show_index(ui, &mut self.clip, self.clips.len(), name).accessible_name("Clip").changed() {
                self.time = 0.0;
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let seconds = self.clips[self.clip].seconds;
                ui.toggle_value(&mut self.looping, "Loop");
                let speed = DragValue::new(&mut self.speed).range(0.05..=10.0).speed(0.01).max_decimals(2).prefix("× ");
                ui.add(speed).accessible_name("Speed").on_hover_text("Speed");
                ui.monospace(format!("{:5.2} / {seconds:.2} s", self.time));
                ui.spacing_mut().slider_width = ui.available_width().max(20.0) - 4.0;
                let slider = Slider::new(&mut self.time, 0.0..=seconds).clamping(egui::SliderClamping::Edits);
                let slider =
                    ui.add(slider.show_value(false).smart_aim(false).trailing_fill(true)).accessible_name("Time");
                self.playing &= !slider.changed();
            });
        });
    }

    /// Lets time pass, and poses the scene if the clip or the time is another.
    pub fn advance(&mut self, context: &egui::Context, scene: &mut Scene, files: &[Imported]) -> Result {
        let Some(clip) = self.clips.get(self.clip) else { return Ok(()) };
        if self.playing {
            self.time += self.speed * f64::from(context.input(|input| input.stable_dt));
            if self.time > clip.seconds {
                self.playing = self.looping && clip.seconds > 0.0;
                self.time = if self.playing { self.time % clip.seconds } else { clip.seconds };
            }
            context.request_repaint();
        }
        let (old_clip, old_time) = std::mem::replace(&mut self.posed, (self.clip, self.time));
        if old_clip != self.clip {
            self.put_back(scene)?;
        }
        match clip.source {
            _ if (old_clip, old_time) == self.posed => {}
            Some((file, index)) => files[file].animations[index].apply(scene, self.time)?,
            None => files.iter().try_for_each(|file| file.pose(scene, self.time))?,
        }
        Ok(())
    }

    fn put_back(&self, scene: &mut Scene) -> Result {
        let mut edits = self.rest.clone();
        for edit in &mut edits {
            // Shadows belong to their own switch.
            if let Edit::Content(node, Content::Light(light)) = edit
                && let Content::Light(now) = scene.content(*node)?
            {
                light.shadow = now.shadow;
            }
        }
        Ok(History::new().apply(scene, edits)?)
    }
}

fn rest_pose(scene: &Scene, files: &[Imported]) -> Vec<Edit> {
    let clips = || files.iter().flat_map(|file| &file.animations);
    let values: BTreeSet<_> =
        clips().flat_map(|clip| &clip.tracks).map(|(node, track)| (*node, track.animated())).collect();
    let materials: BTreeSet<_> =
        clips().flat_map(|clip| &clip.material_tracks).map(|(material, _)| *material).collect();
    let of_node = |(node, animated): (NodeId, Animated)| {
        Some(match animated {
            Animated::Translation | Animated::Rotation | Animated::Scale => {
                Edit::Transform(node, scene.transform(node).ok()?)
            }
            Animated::MorphWeights | Animated::MorphWeight(_) => {
                Edit::MorphWeights(node, scene.morph_weights(node).ok()?.into())
            }
            Animated::Visible => Edit::Visible(node, scene.properties(node).ok()?.visible),
            _ => Edit::Content(node, scene.content(node).ok()?.clone()),
        })
    };
    let of_material = |id| Some(Edit::Material(id, Box::new(scene.material(id).ok()?.clone())));
    values.into_iter().filter_map(of_node).chain(materials.into_iter().filter_map(of_material)).collect()
}
