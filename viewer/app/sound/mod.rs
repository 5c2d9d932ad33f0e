//! The window's sound: what the camera would hear of tyres, crashes and glass.

mod synth;

use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};

use crumple_content::Camera;
use crumple_content::fx::RollingSound;
use maudio::audio::sample_rate::SampleRate;

use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use nalgebra::Point3;

use self::synth::{Gains, Message, Mixer};
use super::App;

/// Within this distance, in metres, a sound is at its loudest.
const NEAR: f32 = 6.0;
/// Messages that a stalled device may fall behind by. Further ones are dropped.
const BACKLOG: usize = 256;

/// The sound device, which is opened for the first sound. If there is none, nothing is heard.
#[derive(Default)]
pub struct Speaker {
    /// The device closes when the second of these is dropped.
    line: Option<(SyncSender<Message>, Sender<()>)>,
    is_rolling: bool,
}

impl Speaker {
    fn send(&mut self, message: Message) {
        let (messages, _) = self.line.get_or_insert_with(|| {
            let ((messages, inbox), (keep_open, closed)) = (sync_channel(BACKLOG), channel());
            // A sound server can take a while to answer.
            std::thread::spawn(move || {
                play(inbox, &closed).inspect_err(|error| {
                    log::info!("there is no sound, since no device for it works ({error})")
                })
            });
            (messages, keep_open)
        });
        messages.try_send(message).ok();
    }
}

fn play(inbox: Receiver<Message>, closed: &Receiver<()>) -> maudio::MaResult<()> {
    let mut context = ContextBuilder::new();
    // Asked for a card on a machine that has none, ALSA fills the terminal with complaints.
    if cfg!(target_os = "linux") && !std::path::Path::new("/dev/snd").exists() {
        context.preferred_backends([Backend::PulseAudio]);
    }
    let (context, mut mixer) = (context.build()?, Mixer::default());
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, samples| {
            inbox.try_iter().for_each(|message| mixer.take(message));
            mixer.fill(samples);
        })?;
    device.device_start()?;
    closed.recv().ok();
    device.device_stop()
}

/// Falls with distance, and is panned at constant power.
fn gains(camera: &Camera, location: Point3<f32>, loudness: f32) -> Gains {
    let offset = camera.world_from_view.inverse_transform_point(&location).coords;
    let (level, side) =
        (loudness * NEAR / offset.norm().max(NEAR), 0.8 * offset.x / offset.norm().max(1.0));
    [1.0 - side, 1.0 + side].map(|share| level * (share / 2.0).sqrt())
}

impl App {
    /// Plays what has happened since the last frame.
    pub(super) fn play_sounds(&mut self) {
        let (camera, volume) = (self.stage.view(), self.fx.settings.volume);
        for sound in self.stage.world.effects_mut().take_sounds().filter(|_| volume > 0.0) {
            self.speaker.send(Message::Blow(
                sound.noise,
                gains(&camera, sound.location, volume * sound.loudness),
            ));
        }
        let rolling =
            self.rolling_sounds(&camera, volume * self.vehicles.settings.time_scale().sqrt());
        if std::mem::replace(&mut self.speaker.is_rolling, !rolling.is_empty())
            || !rolling.is_empty()
        {
            self.speaker.send(Message::Rolling(rolling));
        }
    }

    /// Tyres on one surface share a voice, at the speed of the fastest.
    fn rolling_sounds(&self, camera: &Camera, volume: f32) -> Vec<(RollingSound, f32, Gains)> {
        let (world, mut voices) = (&self.stage.world, Vec::<(RollingSound, f32, Gains)>::new());
        for tyre in world.bodies().flat_map(|body| world.rolling(body)) {
            let speed = world.settings().dirt.speed_scale(tyre.speed);
            let own = gains(camera, tyre.point, 0.5 * volume * speed);
            match voices.iter_mut().find(|voice| voice.0 == tyre.surface.sound) {
                Some((_, fastest, all)) => {
                    (*fastest, *all) =
                        (fastest.max(speed), [0, 1].map(|ear| all[ear].hypot(own[ear])))
                }
                None => voices.push((tyre.surface.sound, speed, own)),
            }
        }
        voices.retain(|(sound, _, gains)| sound.volume * gains[0].max(gains[1]) > 1e-3);
        voices
    }
}
