"""A plan's stops in order as the stops of a new run."""

from __future__ import annotations

from collections.abc import Callable

from qgis.core import QgsFeature, QgsFields

from .fields import has_ours, ours

_FIELDS = ("route", "order", "role", "leg", "distance", "unit")
_LAST_FIELDS = ("unit", "reason", "oldorder", "broken")  # with which ours may end
_ROW_NUMBERS = ("fid", "ogc_fid", "objectid")  # fields that a format adds
_ON_THE_WAY = ("refuel", "break", "rest", "reload")  # roles
_OF_SHIPMENTS = {"pickup", "delivery"}


def is_plan(fields: QgsFields) -> bool:
    """Tell whether a layer with these fields is the stops in order of some run."""
    return has_ours(fields, *_FIELDS)


def results_among(fields: QgsFields) -> set[str]:
    """Return the fields that earlier runs have added, such as load, which are no rules for this one."""
    results: set[str] = set()
    fields = QgsFields(fields)
    while is_plan(fields):
        first, last = min(ours(fields, name) for name in _FIELDS), max(ours(fields, name) for name in _LAST_FIELDS)
        results |= set(fields.names()[first : last + 1])
        while len(fields) > first:
            fields.remove(first)
    return results


def each_place_once(fields: QgsFields) -> Callable[[QgsFeature], bool]:
    """Return a filter for a plan's features that drops its returns to a place, and its halts on the way."""
    role, first_of_ours = ours(fields, "role"), min(ours(fields, name) for name in _FIELDS)
    own = [at for at in range(first_of_ours) if fields[at].name().lower() not in _ROW_NUMBERS]
    roles: dict[tuple[str, ...], str] = {}  # in which each place came first

    def keeps(feature: QgsFeature) -> bool:
        if feature[role] in _ON_THE_WAY:
            return False
        place = (feature.geometry().asWkt(), *(str(feature[at]) for at in own))
        if place not in roles:
            roles[place] = feature[role]
            return True
        return feature[role] != "depot" and not {feature[role], roles[place]} & _OF_SHIPMENTS

    return keeps
