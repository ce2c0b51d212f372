//! The task that runs one room in real time, and carries messages to it and from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior};
use tokio_util::sync::CancellationToken;

use crate::protocol::{Command, Reply};
use crate::room::{Arrival, Letter, Room};
use crate::versions::Rules;

/// The most messages that wait for a room. When it is full, connections wait, and read no more.
pub const INBOX: usize = 256;

/// The way to one client.
pub type Outbox = mpsc::Sender<Reply>;

/// What a connection tells a room.
pub struct Message {
    pub name: String,
    pub outbox: mpsc::WeakSender<Reply>,
    pub content: Content,
}

pub enum Content {
    Join(Outbox),
    Command(Command),
}

/// All of it is saved but the connections. A player who joins again in time gets their boat back.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoomTask<R> {
    pub room: Room,
    pub rules: R,
    #[serde(skip)]
    clients: BTreeMap<String, Outbox>,
}

impl<R: Rules> RoomTask<R> {
    pub fn new(room: Room) -> Self {
        Self { room, rules: R::default(), clients: BTreeMap::new() }
    }

    /// If a system panics, only this task ends. Its clients notice that their outboxes close.
    pub async fn run(
        mut self,
        mut inbox: mpsc::Receiver<Message>,
        stop: CancellationToken,
    ) -> Self {
        let mut frames = tokio::time::interval(self.rules.clock().step_delta());
        // The clock makes up for a late frame by itself, within its guard.
        frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut previous = Instant::now();
        self.room.arrivals.send(Arrival::Restart);
        while stop.run_until_cancelled(frames.tick()).await.is_some() {
            self.drop_clients(|_, outbox| outbox.is_closed());
            let messages = std::iter::from_fn(|| inbox.try_recv().ok());
            messages.take(INBOX).for_each(|message| self.take_in(message));

            let now = Instant::now();
            self.rules.update(&mut self.room, now - previous);
            previous = now;
            self.deliver();
        }
        self.rules.shutdown(&mut self.room);
        self.deliver();
        self
    }

    fn take_in(&mut self, Message { name, outbox, content }: Message) {
        match (content, self.clients.get(&name)) {
            (Content::Join(outbox), None) => {
                self.clients.insert(name.clone(), outbox);
                self.room.arrivals.send(Arrival::Joined(name));
            }
            (Content::Join(outbox), Some(_)) => {
                let _ = outbox.try_send(Reply::Closed { reason: "that name is taken".into() });
            }
            // It may come from a connection that was refused, and so not from this name's owner.
            (Content::Command(command), Some(owner)) => {
                if outbox.upgrade().is_some_and(|sender| sender.same_channel(owner)) {
                    self.room.arrivals.send(Arrival::Sent(name, command));
                }
            }
            (Content::Command(_), None) => {}
        }
    }

    /// A room never waits for a client. One whose outbox is full is dropped.
    fn deliver(&mut self) {
        let letters: Vec<Letter> = self.room.letters.drain().collect();
        for Letter { to, reply } in letters {
            let is_for = |name: &String| to.as_ref().is_none_or(|to| to == name);
            self.drop_clients(|name, outbox| {
                is_for(name) && outbox.try_send(reply.clone()).is_err()
            });
            if matches!(reply, Reply::Closed { .. }) {
                self.clients.retain(|name, _| !is_for(name));
            }
        }
    }

    fn drop_clients(&mut self, is_gone: impl Fn(&String, &Outbox) -> bool) {
        self.clients.retain(|name, outbox| {
            let is_gone = is_gone(name, outbox);
            if is_gone {
                self.room.arrivals.send(Arrival::Left(name.clone()));
            }
            !is_gone
        });
    }
}
