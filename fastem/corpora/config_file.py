"""Reading a configuration from TOML."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path

from fastem.corpora import rules
from fastem.corpora.config import Config, Section
from fastem.corpora.table import Table
from fastem.errors import FastemError, FormatError

CONFIGS = ("paper", "bundled")
ConfigSource = str | os.PathLike[str] | Config | None

_RULE_KEYS = (
    "entity_names",
    "event_names",
    "role_names",
    "dropped_roles",
    "given_entities",
    "predicted_entities",
    "rewrites",
)
_TOP_KEYS = ("groups", "parents", "overlaps", "min_structure_count", "corpora")
_SECTION_KEYS = ("scope", "partial_scope", "entity_scope", "conventions", "domains", "licence", "credit")
_REWRITES = ("retype_event", "retype_entity", "rename_roles", "lift")


def load_config(source: ConfigSource = None) -> Config:
    """The configuration with a shipped name or in a TOML file. ``None`` gives the empty one.

    >>> load_config("paper").entity_names["Gene_or_gene_product"]
    'Protein'
    """
    if source is None or isinstance(source, Config):
        return source or Config()
    path = Path(__file__).with_name(f"{source}.toml") if source in CONFIGS else Path(source)
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        shipped = " and ".join(CONFIGS)
        raise FastemError(f"{source}: {error.strerror}; the shipped configurations are {shipped}") from None
    except UnicodeError:
        raise FormatError(path, None, "a TOML file must be saved as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise FormatError(path, None, f"not valid TOML: {error}") from None
    return _config(Table(values, str(path)))


def _config(top: Table) -> Config:
    top.allow(*_TOP_KEYS, *_RULE_KEYS)
    groups, parents = _groups(top.table("groups")), top.mapping("parents")
    _ends(parents, top, "parents")
    corpora = top.table("corpora")
    tables = {name: corpora.table(name) for name in corpora.values}
    return Config(
        groups=groups,
        parents=parents,
        overlaps=top.pairs("overlaps"),
        min_structure_count=top.count("min_structure_count"),
        default=Section(_rules([top], groups)),
        sections={name: _section(top, table, groups) for name, table in tables.items()},
        entity_names=_entity_names([top, *tables.values()]),
    )


def _groups(table: Table) -> dict[str, str]:
    groups: dict[str, str] = {}
    for group in table.values:
        if group.split() != [group]:
            raise table.error(group, "a group's name cannot hold spaces")
        for member in sorted(table.names(group) or ()):
            if groups.setdefault(member, group) != group:
                raise table.error(group, f"{member} is already in the group {groups[member]}")
    return groups


def _types(table: Table, key: str, groups: dict[str, str]) -> frozenset[str] | None:
    """A list of event types, in which a group's name stands for its members."""
    names = table.names(key)
    if names is None:
        return None
    return names.difference(groups.values()).union(name for name, group in groups.items() if group in names)


def _section(top: Table, table: Table, groups: dict[str, str]) -> Section:
    table.allow(*_SECTION_KEYS, *_RULE_KEYS)
    scope, partial = _types(table, "scope", groups), _types(table, "partial_scope", groups) or frozenset()
    if partial and (scope is None or scope & partial):
        raise table.error("partial_scope", "it needs a scope beside it, and can share no type with that")
    domains = table.table("domains")
    return Section(
        _rules([top, table], groups),
        scope,
        partial,
        {name: pattern for name in domains.values if (pattern := domains.pattern(name))},
        table.text("licence"),
        table.text("credit"),
        table.names("entity_scope"),
        table.text("conventions"),
    )


def _rules(tables: list[Table], groups: dict[str, str]) -> tuple[rules.Rule, ...]:
    """The rules of the top level and then of a section, as one list."""

    def renamings(key: str) -> dict[str, str]:
        return _renamings({old: new for t in tables for old, new in t.mapping(key).items()}, tables[-1], key)

    def joined(key: str) -> frozenset[str] | None:
        lists = [names for table in tables if (names := table.names(key)) is not None]
        return frozenset().union(*lists) if lists else None

    return (
        rules.RenameEntities(renamings("entity_names")),
        rules.RenameEvents(renamings("event_names")),
        rules.RenameRoles(renamings("role_names")),
        rules.DropRoles(joined("dropped_roles") or frozenset()),
        *(_rewrite(rewrite, groups) for table in tables for rewrite in table.tables("rewrites")),
        rules.MarkGiven(joined("given_entities"), joined("predicted_entities") or frozenset()),
    )


def _rewrite(table: Table, groups: dict[str, str]) -> rules.Rule:
    types, roles, to = _types(table, "types", groups) or frozenset(), table.names("roles"), table.name("to")
    match table.text("rule"):
        case "retype_event":
            table.allow("trigger", "roles", "fillers", required=("rule", "types", "to"))
            return rules.RetypeEvent(
                types, to, table.pattern("trigger"), roles, _types(table, "fillers", groups)
            )
        case "retype_entity":
            table.allow("text", "roles", required=("rule", "types", "to"))
            return rules.RetypeEntity(types, to, table.pattern("text"), roles)
        case "rename_roles":
            table.allow(required=("rule", "types", "names"))
            return rules.RenameRoles(_renamings(table.mapping("names"), table, "names"), types)
        case "lift":
            table.allow(required=("rule", "types", "roles", "to"))
            return rules.Lift(types, to, roles or frozenset())
    raise table.error("rule", f"expected one of {', '.join(_REWRITES)}")


def _entity_names(tables: list[Table]) -> dict[str, str]:
    """A model applies these without knowing its input's corpus, so the sections must agree."""
    names: dict[str, str] = {}
    for table in tables:
        for old, new in table.mapping("entity_names").items():
            if names.setdefault(old, new) != new:
                raise table.error("entity_names", f"{old} becomes {new} here, but {names[old]} elsewhere")
    return _renamings(names, tables[0], "entity_names")


def _renamings(names: dict[str, str], table: Table, key: str) -> dict[str, str]:
    return _ends({old: new for old, new in names.items() if old != new}, table, key)


def _ends(links: dict[str, str], table: Table, key: str) -> dict[str, str]:
    """Where the chain from each name ends. A cycle is an error."""
    ends = {}
    for name in links:
        chain = [name]
        while chain[-1] in links:
            chain.append(links[chain[-1]])
            if chain[-1] in chain[:-1]:
                raise table.error(key, f"{' -> '.join(chain)} is a cycle")
        ends[name] = chain[-1]
    return ends
