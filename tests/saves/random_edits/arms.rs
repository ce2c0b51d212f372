//! The arms of the scene match: which variants each has, and how its pattern is spelt.

use fastrand::Rng;

pub const VARIANTS: usize = 4;

#[derive(Clone)]
pub struct Arm {
    pub variants: Vec<usize>,
    pub pattern: String,
}

/// Arms that share out the variants, in any order.
pub fn random(rng: &mut Rng) -> Vec<Arm> {
    let mut shares = vec![Vec::new(); VARIANTS];
    (0..VARIANTS).for_each(|variant| shares[rng.usize(..VARIANTS)].push(variant));
    shares.retain(|share| !share.is_empty());
    let last = shares.len() - 1;
    let arm = |(number, mut variants): (usize, Vec<usize>)| {
        rng.shuffle(&mut variants);
        let paths = variants.iter().map(|variant| {
            format!("{}S{variant}", rng.choice(["", "Scene::", "crate::Scene::"]).unwrap())
        });
        let paths = paths.collect::<Vec<_>>().join(" | ");
        let pattern = match rng.u8(..4) {
            0 if number == last => "_".to_owned(),
            1 if variants.len() == 1 => format!("whole @ {paths}"),
            1 => format!("whole @ ({paths})"),
            _ => paths,
        };
        Arm { variants, pattern }
    };
    shares.into_iter().enumerate().map(arm).collect()
}
