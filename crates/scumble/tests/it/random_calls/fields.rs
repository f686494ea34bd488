//! Random colour maps, splats, volumes and guides.

use scumble::*;

use super::dice::Dice;

impl Dice {
    pub fn scalars(&mut self, count: usize) -> Scalars {
        Scalars::new(self.choose(&["heat", "height"]), self.list(count, |dice| dice.number(0.0, 4.0)))
    }

    pub fn color_map(&mut self) -> ColorMap {
        let mut map = match self.rng.u8(..4) {
            0 => ColorMap::of_categories(self.up_to(2, |dice| Category::new(dice.index(4) as i32).color(dice.color()))),
            1 => ColorMap::new(Palette::new(self.list(2, Self::color))).scale(ColorScale::Log),
            _ => ColorMap::default().nan_color(self.color()),
        };
        map.range = self.maybe(0.5, |dice| [dice.double(0.1, 1.0), dice.double(1.0, 4.0)]);
        map.scalars = self.maybe(0.3, |_| "height".into());
        map
    }

    pub fn splats(&mut self) -> Splats {
        let splat = |dice: &mut Self| Splat {
            position: dice.vec3(),
            scale: 0.3 * dice.vec3(),
            rotation: dice.rotation().to_array(),
            color: dice.vec3(),
            opacity: dice.share(),
        };
        let splats = Splats::new(self.up_to(4, splat)).antialiased(self.chance(0.3));
        let count = splats.len() * self.choose(&[0, 3]);
        splats.with_harmonics(self.list(count, Self::vec3))
    }

    pub fn volume(&mut self) -> Volume {
        let values = Vec::from_iter((0..12).map(|_| self.number(0.0, 4.0)));
        let voxels = Voxels::new([3, 2, 2], values).unwrap().spacing(self.dvec3()).origin(self.dvec3());
        let modes = [VolumeMode::Composite, VolumeMode::Maximum, VolumeMode::Surface, VolumeMode::Slice];
        let mut volume = Volume::new(voxels).mode(self.choose(&modes)).slice_normal(self.vec3()).lit(self.chance(0.5));
        (volume.color_map, volume.level) =
            (self.maybe(0.5, Self::color_map), self.maybe(0.5, |dice| dice.double(0.0, 4.0)));
        if self.chance(0.3) { volume.opacity([[0.0, self.share()], [self.share(), self.share()]]) } else { volume }
    }

    pub fn guide(&mut self, view: View) -> View {
        match self.rng.u8(..4) {
            0 => view.color_bar(ColorBar::default().anchor([self.share(), self.share()]).horizontal(self.chance(0.5))),
            1 => view.scale_bar(ScaleBar::default()),
            2 => view.axes(TickedAxes::default().scale(self.double(0.1, 9.0))),
            _ => view.eye_dome(EyeDome::default().strength(self.share())),
        }
    }
}
