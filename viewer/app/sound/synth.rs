//! Makes every sound from noise and resonators.

use std::f32::consts::{PI, TAU};

use crumple_content::fx::{Noise, RollingSound};

pub const SAMPLE_RATE: f32 = 48_000.0;
/// Past this, the oldest blow is cut off.
const MAX_BLOWS: usize = 16;
/// The share of the way to its new loudness that a tyre's sound goes with each sample.
const GLIDE: f32 = 1.0 / (0.04 * SAMPLE_RATE);

/// The loudness in the left and the right ear.
pub type Gains = [f32; 2];

/// What the mixer is told.
pub enum Message {
    Blow(Noise, Gains),
    /// Every rolling sound that goes on now, with the tyres' speed as a share of the reference.
    Rolling(Vec<(RollingSound, f32, Gains)>),
}

/// White noise, by Marsaglia's xorshift.
struct Hiss(u32);

impl Hiss {
    fn next(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 as i32 as f32 / i32::MAX as f32
    }

    /// Silence, but for this many clicks in a second.
    fn grain(&mut self, rate: f32) -> f32 {
        if self.next().abs() < rate / SAMPLE_RATE { self.next() } else { 0.0 }
    }
}

/// A band-pass: Simper's state-variable filter, which stays stable when retuned.
#[derive(Clone, Copy, Default)]
struct Band {
    slope: f32,
    damping: f32,
    state: [f32; 2],
}

impl Band {
    fn tune(&mut self, hertz: f32, sharpness: f32) {
        (self.slope, self.damping) =
            ((PI * hertz.min(16_000.0) / SAMPLE_RATE).tan(), 1.0 / sharpness);
    }

    /// White noise comes out about as loud, whatever the band's width.
    fn next(&mut self, input: f32) -> f32 {
        let Self { slope, damping, state: [first, second] } = *self;
        let band = (first + slope * (input - second)) / (1.0 + slope * (slope + damping));
        self.state = [2.0 * band - first, second + 2.0 * slope * band];
        band * (damping / slope).sqrt()
    }
}

/// How something sounds when struck.
struct Recipe {
    /// The seconds in which it falls to a third.
    decay: f32,
    /// Its resonances lie between these, in hertz.
    pitches: [f32; 2],
    sharpness: f32,
    /// Clicks in a second, as it buckles or its pieces fall.
    grains: f32,
    /// The loudness of the low thud that it starts with.
    thud: f32,
}

fn recipe(noise: Noise) -> Recipe {
    let (decay, pitches, sharpness, grains, thud) = match noise {
        Noise::Crash => (0.16, [130.0, 1900.0], 14.0, 260.0, 1.0),
        Noise::Scrape => (0.07, [900.0, 4200.0], 25.0, 1500.0, 0.0),
        Noise::Crack => (0.03, [2000.0, 7000.0], 30.0, 400.0, 0.2),
        Noise::Glass => (0.35, [2800.0, 10_000.0], 300.0, 110.0, 0.25),
        Noise::Wood => (0.09, [220.0, 1500.0], 9.0, 180.0, 0.6),
        Noise::Stone => (0.18, [120.0, 2400.0], 3.0, 320.0, 0.9),
    };
    Recipe { decay, pitches, sharpness, grains, thud }
}

struct Blow {
    recipe: Recipe,
    gains: Gains,
    bands: [Band; 6],
    /// In seconds.
    age: f32,
}

impl Blow {
    fn new(noise: Noise, gains: Gains, hiss: &mut Hiss) -> Self {
        let recipe = recipe(noise);
        let [low, high] = recipe.pitches;
        let mut bands = [Band::default(); 6];
        for (band, step) in bands.iter_mut().zip(0_u8..) {
            let share = (f32::from(step) + hiss.next().abs()) / 6.0;
            band.tune(low * (high / low).powf(share), recipe.sharpness);
        }
        Self { recipe, gains, bands, age: 0.0 }
    }

    fn next(&mut self, hiss: &mut Hiss) -> f32 {
        self.age += 1.0 / SAMPLE_RATE;
        let Recipe { decay, grains, thud, .. } = self.recipe;
        let level = (-self.age / decay).exp();
        let rush = 0.5 * level.powi(4) * hiss.next();
        let ringing: f32 = self
            .bands
            .iter_mut()
            .map(|it| it.next(rush + 8.0 * level * hiss.grain(grains / 6.0)))
            .sum();
        0.5 * ringing + 0.6 * thud * (-self.age / 0.07).exp() * (TAU * 58.0 * self.age).sin()
    }
}

struct Roll {
    sound: RollingSound,
    speed: f32,
    wanted: Gains,
    gains: Gains,
    band: Band,
}

impl Roll {
    fn next(&mut self, hiss: &mut Hiss) -> f32 {
        self.gains =
            [0, 1].map(|ear| self.gains[ear] + (self.wanted[ear] - self.gains[ear]) * GLIDE);
        let crackle = self.sound.crackle;
        self.band
            .next((1.0 - crackle) * hiss.next() + 9.0 * crackle * hiss.grain(500.0 * self.speed))
    }
}

/// Everything that can be heard.
pub struct Mixer {
    hiss: Hiss,
    blows: Vec<Blow>,
    rolls: Vec<Roll>,
}

impl Default for Mixer {
    fn default() -> Self {
        Self { hiss: Hiss(0x2545_f491), blows: Vec::with_capacity(MAX_BLOWS), rolls: Vec::new() }
    }
}

impl Mixer {
    pub fn take(&mut self, message: Message) {
        match message {
            Message::Blow(noise, gains) => {
                self.blows.drain(..usize::from(self.blows.len() == MAX_BLOWS));
                self.blows.push(Blow::new(noise, gains, &mut self.hiss));
            }
            Message::Rolling(sounds) => {
                self.rolls.iter_mut().for_each(|roll| roll.wanted = [0.0; 2]);
                sounds.into_iter().for_each(|(sound, speed, gains)| self.roll(sound, speed, gains));
            }
        }
    }

    fn roll(&mut self, sound: RollingSound, speed: f32, wanted: Gains) {
        let index = self.rolls.iter().position(|roll| roll.sound == sound).unwrap_or_else(|| {
            self.rolls.push(Roll { sound, speed, wanted, gains: [0.0; 2], band: Band::default() });
            self.rolls.len() - 1
        });
        let roll = &mut self.rolls[index];
        (roll.speed, roll.wanted) = (speed, wanted.map(|gain| 0.3 * gain * sound.volume));
        roll.band.tune(sound.pitch * (0.7 + 0.3 * speed), 1.1);
    }

    /// Writes the next samples, left and right in turn.
    pub fn fill(&mut self, samples: &mut [f32]) {
        for frame in samples.as_chunks_mut::<2>().0 {
            let mut sum = [0.0; 2];
            let mut add =
                |sample: f32, gains: Gains| sum = [0, 1].map(|ear| sum[ear] + sample * gains[ear]);
            self.blows.iter_mut().for_each(|blow| add(blow.next(&mut self.hiss), blow.gains));
            self.rolls.iter_mut().for_each(|roll| add(roll.next(&mut self.hiss), roll.gains));
            *frame = sum.map(f32::tanh);
        }
        self.blows.retain(|blow| blow.age < 7.0 * blow.recipe.decay);
        self.rolls.retain(|roll| roll.wanted.iter().chain(&roll.gains).any(|gain| *gain > 1e-4));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The loudness of each ear over the next seconds, and the left's crossings of zero in a second.
    fn listen(mixer: &mut Mixer, seconds: f32) -> (Gains, f32) {
        let frames = (seconds * SAMPLE_RATE) as usize;
        let mut samples = vec![0.0; 2 * frames];
        samples.chunks_mut(960).for_each(|chunk| mixer.fill(chunk));
        let ear = |ear: usize| samples.iter().skip(ear).step_by(2);
        let loudness = [0, 1]
            .map(|it| (ear(it).map(|sample| sample * sample).sum::<f32>() / frames as f32).sqrt());
        (
            loudness,
            ear(0).zip(ear(0).skip(1)).filter(|(a, b)| *a * *b < 0.0).count() as f32 / seconds,
        )
    }

    #[test]
    fn blows_are_heard_on_their_side_and_die_away() {
        let pitch = |noise| {
            let mut mixer = Mixer::default();
            mixer.take(Message::Blow(noise, [1.0, 0.1]));
            let ([left, right], crossings) = listen(&mut mixer, 0.1);
            assert!((0.05..0.8).contains(&left) && right < left / 3.0, "{noise:?}: {left} {right}");
            listen(&mut mixer, 2.5);
            assert_eq!(listen(&mut mixer, 0.1).0, [0.0; 2]);
            crossings
        };
        let pitches: Vec<_> = Noise::ALL.iter().map(|(_, noise)| pitch(*noise)).collect();
        assert!(
            pitches[Noise::Glass as usize] > 3.0 * pitches[Noise::Crash as usize],
            "{pitches:?}"
        );
    }

    #[test]
    fn a_tyre_sounds_at_its_surface_s_pitch_until_it_stops() {
        let crossings = [200.0, 3000.0].map(|pitch| {
            let mut mixer = Mixer::default();
            mixer.take(Message::Rolling(vec![(
                RollingSound { volume: 1.0, pitch, crackle: 0.3 },
                1.0,
                [1.0; 2],
            )]));
            let (loudness, crossings) = listen(&mut mixer, 0.5);
            assert!((0.02..0.5).contains(&loudness[0]), "{loudness:?}");
            mixer.take(Message::Rolling(Vec::new()));
            listen(&mut mixer, 0.5);
            assert_eq!(listen(&mut mixer, 0.1).0, [0.0; 2]);
            crossings
        });
        assert!(crossings[1] > 2.0 * crossings[0], "{crossings:?}");
    }
}
