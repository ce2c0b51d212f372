//! Read-only access to a hecs world.

use core::fmt;

use hecs::{
    ComponentError, ComponentRefShared, Entity, Query, QueryBorrow, QueryOne, QueryShared, World,
};

use crate::read_only::View;

/// A `hecs::World` that can only be read.
///
/// A `&World` can change components, so a render system may not take one. It takes
/// `world: WorldView` instead, which binds to the field `world: World`.
///
/// Needs the `hecs` feature.
///
/// ```
/// # use phases::system;
/// # use phases_core::WorldView;
/// #[system(order = Render)]
/// fn draw(world: WorldView, #[target] screen: &mut String) {
///     screen.extend(world.query::<&char>().iter());
/// }
///
/// let mut world = hecs::World::new();
/// world.spawn(('@',));
/// let mut screen = String::new();
/// draw(WorldView::new(&world), &mut screen);
/// assert_eq!(screen, "@");
/// ```
#[derive(Clone, Copy)]
pub struct WorldView<'w> {
    world: &'w World,
}

/// A query that hecs knows to have no `&mut`.
///
/// Every such type has this trait. Name it to write a function that is generic over a query.
///
/// Needs the `hecs` feature.
///
/// ```
/// # use phases_core::{SharedQuery, WorldView};
/// fn count<Q: SharedQuery>(world: WorldView) -> usize {
///     world.query::<Q>().iter().count()
/// }
///
/// assert_eq!(count::<&char>(WorldView::new(&hecs::World::new())), 0);
/// ```
#[diagnostic::on_unimplemented(
    message = "a `WorldView` takes only queries that hecs marks as read-only, and `{Self}` is not one",
    label = "has a `&mut`, or is a struct with `#[derive(Query)]`",
    note = "hecs marks no derived query as read-only; ask for a tuple, such as `(&Position, &Sprite)`",
    note = "change components in a system that takes `&mut World`, such as one in `BeforeRender`"
)]
pub trait SharedQuery: Query {}

#[diagnostic::do_not_recommend]
impl<Q: Query + QueryShared> SharedQuery for Q {}

impl<'w> WorldView<'w> {
    /// A view of `world`.
    #[must_use]
    pub const fn new(world: &'w World) -> Self {
        Self { world }
    }

    /// [`World::query`], for tuples and references without `&mut`. hecs does not say whether a struct
    /// with `#[derive(Query)]` is read-only, so those are refused.
    #[must_use]
    pub fn query<Q: SharedQuery>(self) -> QueryBorrow<'w, Q> {
        self.world.query()
    }

    /// [`World::query_one`], for queries without `&mut`.
    #[must_use]
    pub fn query_one<Q: SharedQuery>(self, entity: Entity) -> QueryOne<'w, Q> {
        self.world.query_one(entity)
    }

    /// [`World::get`], for `&T` only.
    ///
    /// # Errors
    /// When there is no such entity, or it has no such component.
    pub fn get<T: ComponentRefShared<'w>>(self, entity: Entity) -> Result<T::Ref, ComponentError> {
        self.world.get::<T>(entity)
    }

    /// Whether the entity exists and matches `Q`.
    #[must_use]
    pub fn satisfies<Q: Query>(self, entity: Entity) -> bool {
        self.world.satisfies::<Q>(entity)
    }

    /// Whether the entity exists.
    #[must_use]
    pub fn contains(self, entity: Entity) -> bool {
        self.world.contains(entity)
    }

    /// The number of entities.
    #[must_use]
    pub fn len(self) -> u32 {
        self.world.len()
    }

    /// Whether there are no entities.
    #[must_use]
    pub fn is_empty(self) -> bool {
        self.world.is_empty()
    }
}

impl fmt::Debug for WorldView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldView").field("len", &self.len()).finish_non_exhaustive()
    }
}

#[diagnostic::do_not_recommend]
impl View for World {
    type View<'w> = WorldView<'w>;

    #[inline]
    fn view(&self) -> WorldView<'_> {
        WorldView::new(self)
    }
}
