//! Starts the rooms, accepts connections, and shuts all of them down.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::{JoinError, JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;

use crate::connection::{self, Inboxes};
use crate::room_task::{INBOX, RoomTask};
use crate::versions::Rules;

/// Further clients wait in the operating system's queue.
const MOST_CONNECTIONS: usize = 512;
/// The wait after `accept` fails, as it does when the process has too many files open.
const RETRY: Duration = Duration::from_millis(50);

pub struct Server<R> {
    pub address: SocketAddr,
    rooms: Vec<JoinHandle<RoomTask<R>>>,
    listener: JoinHandle<()>,
    stop: CancellationToken,
}

impl<R: Rules> Server<R> {
    /// It listens on a free port of the loopback address.
    pub async fn start(tasks: Vec<RoomTask<R>>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let stop = CancellationToken::new();
        let mut inboxes = Vec::new();
        let mut rooms = Vec::new();
        for task in tasks {
            let (sender, inbox) = mpsc::channel(INBOX);
            inboxes.push(sender);
            rooms.push(tokio::spawn(task.run(inbox, stop.clone())));
        }
        let clients = stream::poll_fn(move |context| {
            listener.poll_accept(context).map_ok(|(stream, _)| stream).map(Some)
        });
        let listener = tokio::spawn(accept(clients, inboxes.into(), stop.clone()));
        Ok(Self { address, rooms, listener, stop })
    }

    /// Waits until each room has run `Shutdown` and each client has been told. A room that has
    /// panicked gives an error.
    pub async fn shut_down(self) -> Result<Vec<Result<RoomTask<R>, JoinError>>, JoinError> {
        self.stop.cancel();
        let rooms = futures_util::future::join_all(self.rooms).await;
        self.listener.await?;
        Ok(rooms)
    }
}

pub async fn accept(
    mut clients: impl Stream<Item = io::Result<TcpStream>> + Unpin,
    rooms: Inboxes,
    stop: CancellationToken,
) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = connections.join_next() => {}
            Some(client) = clients.next(), if connections.len() < MOST_CONNECTIONS => match client {
                Ok(stream) => {
                    connections.spawn(connection::serve(stream, rooms.clone(), stop.clone()));
                }
                Err(error) => {
                    eprintln!("could not accept a client: {error}");
                    tokio::time::sleep(RETRY).await;
                }
            },
        }
    }
    connections.join_all().await;
}
