"""An operation, and the one path by which HTTP and MCP perform it: permission, limits, validation, the handler."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from config.errors import ConfigError, NotAllowedError
from experience_memory.wire.faults import faults_in
from experience_memory.wire.fields import Name, Request
from gateway.keys import Holder, Principal
from memory.errors import ActorDiedError, ForbiddenError, InvalidError, UnavailableError
from memory.habits.consent import CANNOT_ASK, Asking, Question
from memory.values import UserKey

if TYPE_CHECKING:
    from gateway.service import Service

T = TypeVar("T")
Scope = Literal["user", "tenant", "operator"]

USER_PATH = "/v1/users/{user}"

_NAME: TypeAdapter[str] = TypeAdapter(Name)
_HOLDERS: dict[Scope, tuple[Holder, ...]] = {
    "user": ("operator", "tenant", "user", "agent"),
    "tenant": ("operator", "tenant"),
    "operator": ("operator",),
}


class Nothing(Request):
    pass


class UnansweredError(Exception):
    """The call needs the person's answer, and is made again with it. Raised only where the host can ask."""

    def __init__(self, question: Question) -> None:
        self.question = question


@dataclass(frozen=True)
class Call:
    service: "Service"
    principal: Principal
    user: UserKey
    """For an operation that is not about one user, the tenant with an empty user."""
    by_model: bool
    """It came over MCP, so a model wrote it."""
    asking: Asking = CANNOT_ASK
    shows_marker: bool = False
    """This and `asking` come from an MCP host itself, outside the arguments that its model writes."""


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    """Its parameters, but for `user`, are fields of the request."""
    handler: Callable[[Call, Any], Awaitable[BaseModel | bytes | None]]
    """Its docstring describes the operation to people and models. Bytes are the reply as JSON."""
    request: type[Request] = Nothing
    reply: type[BaseModel] | None = None
    status: int = 200
    """With no reply it is 204."""
    tool: str | None = None
    scope: Scope = "user"
    effect: Literal["reads", "adds", "destroys"] = "reads"
    asks: bool = False
    """Whether its handler may raise `UnansweredError`."""
    preview: type[BaseModel] | None = None
    """The reply to a dry run."""

    @property
    def description(self) -> str:
        return " ".join((self.handler.__doc__ or "").split())


def user_for(principal: Principal, scope: Scope, named: str | None, *, by_model: bool) -> UserKey:
    """Whose memory the call is about, if this key reaches it."""
    if principal.holder == "agent" and not by_model:
        raise ForbiddenError("an agent's key reaches only the MCP tools at /mcp")
    if principal.holder not in _HOLDERS[scope]:
        raise ForbiddenError("this needs the operator's key" if scope == "operator" else "this needs a tenant's key")
    if scope != "user":
        return UserKey(principal.tenant, "")
    if principal.user is not None and named not in (None, principal.user):
        raise ForbiddenError("this key belongs to another user")
    if (user := principal.user or named) is None:
        raise InvalidError("no user is chosen: use a user's key, or have the host set the header X-User-Id")
    try:
        return UserKey(principal.tenant, _NAME.validate_python(user))
    except ValidationError as error:
        raise InvalidError(f"user: {faults_in(error)}") from None


def validated(operation: Operation, fields: Mapping[str, Any]) -> Request:
    try:
        return operation.request.model_validate(fields)
    except ValidationError as error:
        raise InvalidError(faults_in(error)) from None


async def perform(
    service: "Service",
    operation: Operation,
    principal: Principal,
    named_user: str | None,
    fields: Mapping[str, Any],
    *,
    by_model: bool,
    asking: Asking = CANNOT_ASK,
    shows_marker: bool = False,
) -> BaseModel | bytes | None:
    user = user_for(principal, operation.scope, named_user, by_model=by_model)
    if operation.scope != "operator":
        service.rates.admit(principal.tenant, service.settings)
    if not service.is_open:
        raise UnavailableError("the service is starting")
    call = Call(service, principal, user, by_model, asking, shows_marker)
    try:
        # A full batch takes a quarter of a second.
        is_batch = "interactions" in fields
        request = await asyncio.to_thread(validated, operation, fields) if is_batch else validated(operation, fields)
        return await operation.handler(call, request)
    except NotAllowedError as error:
        raise ForbiddenError(str(error)) from None
    except ConfigError as error:
        raise InvalidError(str(error)) from None


async def repeatable(attempt: Callable[[], Awaitable[T]]) -> T:
    """For a call that is safe to make twice: if its actor dies, the successor is asked."""
    for _ in range(3):
        try:
            return await attempt()
        except ActorDiedError:
            continue
    return await attempt()
