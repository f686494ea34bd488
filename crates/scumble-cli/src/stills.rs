//! The flags that make a finished picture: its side, its ground, and how fine it is.

use clap::{Args, ValueEnum};
use scumble::{Ground, Scene, StandardView, View};

use crate::values;

#[derive(Args, Clone)]
#[command(next_help_heading = "Stills")]
pub struct StillFlags {
    /// Look from this side with parallel rays, and frame what is shown
    #[arg(long = "view", value_name = "SIDE", conflicts_with_all = ["camera", "eye", "target", "fov", "panorama"])]
    pub side: Option<Side>,
    /// Stand the model on a ground that shows only its shadow
    #[arg(long)]
    ground: bool,
    /// Average this many jittered frames, for clean edges and soft shadows [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    quality: Option<u32>,
    /// Draw it this many times as wide and as high, and reduce that [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=8))]
    supersampling: Option<u32>,
    /// Multiply the size, and lines, points and text with it, as for print
    #[arg(long, value_name = "F", value_parser = values::positive)]
    scale: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Side {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    #[value(alias = "iso")]
    Isometric,
}

impl StillFlags {
    /// They come last, as what is framed depends on the others.
    pub fn apply(&self, scene: &Scene, mut view: View) -> View {
        view.ground = view.ground.or(self.ground.then(Ground::default));
        view.quality = self.quality.unwrap_or(view.quality);
        view.supersampling = self.supersampling.unwrap_or(view.supersampling);
        let side = self.side.map(|side| match side {
            Side::Front => StandardView::Front,
            Side::Back => StandardView::Back,
            Side::Left => StandardView::Left,
            Side::Right => StandardView::Right,
            Side::Top => StandardView::Top,
            Side::Bottom => StandardView::Bottom,
            Side::Isometric => StandardView::Isometric,
        });
        self.scaled(side.into_iter().fold(view, |view, side| view.standard(scene, side)))
    }

    pub fn scaled(&self, view: View) -> View {
        self.scale.into_iter().fold(view, |view, scale| view.magnified(scale as f32))
    }
}
