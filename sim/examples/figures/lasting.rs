//! What saves and replication cost.

use std::io::Write;
use std::sync::Arc;

use crumple_sim::{
    Body, BodyId, Channel, Client, Controls, Design, Designs, DirtChange, Packet, Ray, STEP, Save,
    Server, World,
};
use nalgebra::{Point3, Vector3};

use crate::{Result, medians, timed};

/// Hard blows from all round, so that every node has moved.
pub fn wreck(world: &mut World, body: BodyId) -> Result<()> {
    for turn in 0..12 {
        let angle = turn as f32 * 2.4 + body.0 as f32;
        let direction = Vector3::new(angle.sin(), -0.3 * (turn % 2) as f32, angle.cos());
        let ray = Ray { origin: Point3::new(0.0, 0.55, 0.0) - direction * 8.0, direction };
        world.hit(body, ray, 18.0).ok();
    }
    Ok(world.change_dirt(body, DirtChange::Fill(Channel::Mud, 0.4))?)
}

pub fn save(car: &Arc<Design>, count: usize) -> Result<()> {
    let mut world = World::new();
    let bodies = world.pile_up(std::slice::from_ref(car), count, 1)?;
    (0..300).for_each(|_| world.step());
    print!("{count} wrecks of a pile-up, ");
    time_save(&world, car)?;
    bodies.into_iter().try_for_each(|body| wreck(&mut world, body))?;
    (0..150).for_each(|_| world.step());
    print!("after 12 more blows each, ");
    time_save(&world, car)
}

fn time_save(world: &World, car: &Arc<Design>) -> Result<()> {
    let (mut bytes, mut file) = (Vec::new(), tempfile::tempfile()?);
    let (saved, encoding) = timed(|| world.save("", &mut bytes));
    let (written, writing) = timed(|| saved.and(file.write_all(&bytes)).and(file.sync_all()));
    let (loaded, loading) =
        timed(|| World::new().restore(&Save::read(&bytes)?, &[car.clone()].into()));
    println!(
        "{:.1} MB: encoded in {:.0} ms, on disk {:.0} ms later, loaded in {:.0} ms ({:?})",
        bytes.len() as f64 / 1e6,
        1e3 * encoding,
        1e3 * writing,
        1e3 * loading,
        written.map(|()| loaded)??,
    );
    Ok(())
}

/// Flat out at the nearest other car, and backwards for one second in three.
fn ram(car: &Body, world: &World) -> Controls {
    let seen = |other: &Body| car.world_from_body().inverse() * other.world_from_body();
    let others =
        world.bodies().filter(|it| it.id() != car.id()).map(|it| seen(it).translation.vector);
    let ahead = others.filter(|it| it.z > 0.0).min_by(|a, b| a.norm().total_cmp(&b.norm()));
    let is_backing = (world.steps() / 60 + u64::from(car.id().0)).is_multiple_of(3);
    let steer = ahead.map_or(1.0, |it| (-it.x).atan2(it.z).clamp(-1.0, 1.0));
    Controls { throttle: if is_backing { -1.0 } else { 1.0 }, steer, ..Controls::default() }
}

pub fn net(car: &Arc<Design>, count: usize) -> Result<()> {
    let runs = (0..3).map(|round| serve(car, count, round == 0)).collect::<Result<Vec<_>>>()?;
    let mut ticks = medians(&runs);
    let mean = ticks.iter().sum::<f64>() / ticks.len() as f64;
    ticks.sort_by(f64::total_cmp);
    let [most, longest] = [99, 100].map(|percent| ticks[(ticks.len() - 1) * percent / 100]);
    println!("  a tick: mean {mean:.2} ms, 99% under {most:.2} ms, at most {longest:.2} ms");
    wreck_on_the_wire(car)
}

/// Returns the milliseconds of each tick.
fn serve(car: &Arc<Design>, count: usize, prints_traffic: bool) -> Result<Vec<f64>> {
    const STEPS: usize = 1200;
    let (mut world, designs) = (World::new(), Designs::from([car.clone()]));
    let mut server = Server::new(&mut world, "", designs.bodies.clone(), Point3::origin());
    let mut clients: Vec<(Client, World)> = (0..count).map(|_| Default::default()).collect();
    (0..count as u64).try_for_each(|peer| server.connect(peer, &mut world).map(drop))?;

    // For each client: bytes of motion and of damage.
    let (mut traffic, mut ticks) = (vec![[0; 2]; count], Vec::new());
    let mut reports: Vec<(u64, Packet)> = Vec::new();
    for step in 0..STEPS {
        let (packets, seconds) = timed(|| -> Result<Vec<_>> {
            reports
                .iter()
                .try_for_each(|(peer, it)| server.receive(*peer, &it.bytes, &mut world))?;
            server.step(&mut world);
            Ok(server.take_packets().collect())
        });
        ticks.push(1e3 * seconds);
        let packets = packets?;
        for (peer, packet) in reports.drain(..).chain(packets.iter().cloned()).filter(|_| step > 0)
        {
            traffic[peer as usize][usize::from(packet.is_reliable)] += packet.bytes.len();
        }
        packets.iter().try_for_each(|(peer, it)| clients[*peer as usize].0.receive(&it.bytes))?;
        for (peer, (client, world)) in (0..).zip(&mut clients) {
            client.sync(world, &designs)?;
            let car = client.car().ok_or("a client has no car")?;
            world.drive(car, ram(world.body(car)?, world))?;
            client.step(world);
            reports.extend(client.take_packets().map(|packet| (peer, packet)));
        }
    }
    let seconds = STEPS as f32 * STEP;
    let most =
        |kind: usize| traffic.iter().map(|it| it[kind]).max().unwrap_or(0) as f32 / seconds / 1e3;
    let confirmed: u64 = clients.iter().map(|(client, _)| client.stats().confirmed).sum();
    if prints_traffic {
        println!("{count} clients ram each other for {seconds:.0} s, with {confirmed} changes");
        println!(
            "  the busiest client, both ways: {:.2} KB/s of damage, {:.1} KB/s of motion",
            most(1),
            most(0)
        );
    }
    Ok(ticks)
}

fn wreck_on_the_wire(car: &Arc<Design>) -> Result<()> {
    let mut world = World::new();
    let mut server = Server::new(&mut world, "", vec![car.clone()], Point3::origin());
    let body = world.spawn(car.clone(), Point3::origin(), 0.0)?;
    wreck(&mut world, body)?;
    server.connect(0, &mut world)?;
    let largest = server.take_packets().map(|(_, packet)| packet.bytes.len()).max();
    println!("a wreck takes {} bytes on the wire", largest.unwrap_or(0));
    Ok(())
}
