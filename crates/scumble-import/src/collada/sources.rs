//! The arrays of a mesh, and the inputs by which a list of primitives reads them.

use std::collections::HashMap;
use std::rc::Rc;

use super::document::Document;
use crate::error::Result;
use crate::limits::Budget;
use crate::xml::Element;

/// Values of `stride` numbers each.
pub(super) struct Source {
    numbers: Vec<f64>,
    stride: usize,
}

impl Source {
    pub fn len(&self) -> usize {
        self.numbers.len() / self.stride
    }

    /// The numbers that a value lacks are those of `default`.
    pub fn get<const N: usize>(&self, index: u32, default: [f64; N]) -> Option<[f64; N]> {
        let value = self.numbers.get(index as usize * self.stride..)?.get(..self.stride)?;
        Some(std::array::from_fn(|place| value.get(place).copied().unwrap_or(default[place])))
    }
}

#[derive(Clone)]
pub(super) struct Input {
    pub source: Rc<Source>,
    /// Which of a corner's indices it takes.
    pub offset: usize,
    pub set: u32,
}

pub(super) struct Inputs {
    pub positions: Input,
    pub normals: Option<Input>,
    pub colors: Option<Input>,
    /// The two lowest sets.
    pub uvs: Vec<Input>,
    /// The indices for each corner.
    pub stride: usize,
}

/// By the number of their element.
#[derive(Default)]
pub(super) struct Sources(HashMap<usize, Rc<Source>>);

impl Sources {
    pub fn inputs<'a>(&mut self, document: &Document<'a>, primitives: Element<'a>, budget: &Budget) -> Result<Inputs> {
        let (mut all, mut stride) = (Vec::new(), 1);
        for input in primitives.all("input") {
            let offset = input.index("offset")?.unwrap_or(0) as usize;
            stride = stride.max(offset + 1);
            match &*input.require("semantic")? {
                "VERTEX" => all
                    .extend(document.follow(input, "source", "vertices")?.all("input").take(16).map(|it| (it, offset))),
                _ => all.push((input, offset)),
            }
        }
        let mut with = |semantic: &str| -> Result<Vec<Input>> {
            let mut found = Vec::new();
            for &(input, offset) in
                all.iter().filter(|(it, _)| it.attribute("semantic").is_some_and(|own| own == semantic))
            {
                // Exporters name arrays that they have left out.
                let Ok(source) = document.follow(input, "source", "source") else { continue };
                found.push(Input { source: self.read(source, budget)?, offset, set: input.index("set")?.unwrap_or(0) });
            }
            found.sort_by_key(|input| input.set);
            found.truncate(2);
            Ok(found)
        };
        let positions = with("POSITION")?.into_iter().next().ok_or_else(|| primitives.fault("it has no positions"))?;
        let mut filled = |semantic| with(semantic).map(|all| all.into_iter().filter(|input| input.source.len() > 0));
        let (normals, colors) = (filled("NORMAL")?.next(), filled("COLOR")?.next());
        Ok(Inputs { positions, normals, colors, uvs: filled("TEXCOORD")?.collect(), stride })
    }

    fn read(&mut self, source: Element<'_>, budget: &Budget) -> Result<Rc<Source>> {
        if let Some(known) = self.0.get(&source.number) {
            return Ok(known.clone());
        }
        let array = source.child("float_array").or(source.child("int_array"));
        let mut numbers = array.map_or(Ok(Vec::new()), |array| array.numbers_in(array.text()))?;
        budget.spend_on::<f64>(numbers.len())?;
        let mut stride = 3;
        if let Some(accessor) = source.find("accessor") {
            numbers.drain(..numbers.len().min(accessor.index("offset")?.unwrap_or(0) as usize));
            stride = accessor.index("stride")?.map_or(accessor.all("param").count(), |stride| stride as usize).max(1);
        }
        Ok(self.0.entry(source.number).or_insert(Rc::new(Source { numbers, stride })).clone())
    }
}
