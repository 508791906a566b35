"""One form for staff to write any built-in request, or to change one that is waiting."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from console.forms import MoneyField, address_fields
from tickets.shop.actions import Action, parse_action
from tickets.shop.address import Address
from tickets.shop.catalogue import on_sale, variant_refs
from tickets.shop.errors import Refusal
from tickets.shop.models import Order, Variant
from tickets.shop.money import format_money
from tickets.shop.orders import Holding, holdings

# The parts of the form that each kind of request has.
EDITABLE = {
    "refund": {"held", "amount", "return_goods"},
    "exchange": {"held", "swap", "return_goods"},
    "change_items": {"held", "swap", "add"},
    "change_address": {"address"},
    "place_order": {"add", "address"},
}
SPARE_ROWS = 2


@dataclass(frozen=True)
class HeldRow:
    holding: Holding
    quantity: forms.BoundField
    swap: forms.BoundField | None


class RequestForm(forms.Form):
    def __init__(self, data: Any, request: dict[str, Any], order: Order | None) -> None:
        """`request` is what the form starts from; it needs only a kind."""
        super().__init__(data)
        self.kind, self.order = request["kind"], order
        self.parts = EDITABLE.get(self.kind, set())
        self.new_sku = "new_sku" if order else "sku"
        lines = request.get("lines", [])
        self.held = self._held_rows(order, lines) if order and "held" in self.parts else []
        self.added = (
            self._added_rows([line for line in lines if not (order and "sku" in line)]) if "add" in self.parts else []
        )
        self.others = self._other_fields(request)

    def _field(self, name: str, field: forms.Field) -> forms.BoundField:
        self.fields[name] = field
        return self[name]

    def _held_rows(self, order: Order, lines: list[dict[str, Any]]) -> list[HeldRow]:
        held = holdings(order)
        products = [holding.lines[0].variant.product_id for holding in held if holding.lines[0].variant]
        variants = list(on_sale().filter(product__in=products, currency=order.currency)) if "swap" in self.parts else []
        refs = variant_refs(variants)
        rows: list[HeldRow] = []
        for holding in held:
            for line in [line for line in lines if line.get("sku") == holding.ref] or [{"quantity": 0}]:
                quantity = forms.IntegerField(
                    min_value=0, max_value=holding.quantity, initial=line["quantity"], required=False
                )
                take, swap = self._field(f"take_{len(rows)}", quantity), None
                if "swap" in self.parts:
                    choice = self._swap_field(holding, line.get("new_sku", ""), variants, refs)
                    swap = self._field(f"swap_{len(rows)}", choice)
                rows.append(HeldRow(holding, take, swap))
        return rows

    def _swap_field(
        self, holding: Holding, chosen: str, variants: list[Variant], refs: dict[int, str]
    ) -> forms.ChoiceField:
        own = holding.lines[0].variant
        choices = {"": _("Nothing: just remove it") if self.kind == "change_items" else "—"} | {
            refs[variant.pk]: f"{variant} · {format_money(variant.price, variant.currency)}"
            for variant in variants
            if own and variant.product_id == own.product_id and (variant.has_stock() or refs[variant.pk] == chosen)
        }
        choices.setdefault(chosen, chosen)
        return forms.ChoiceField(choices=list(choices.items()), initial=chosen, required=False)

    def _added_rows(self, lines: list[dict[str, Any]]) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [
            (
                self._field(
                    f"add_{number}", forms.CharField(initial=line.get(self.new_sku), required=False, max_length=255)
                ),
                self._field(
                    f"count_{number}", forms.IntegerField(initial=line.get("quantity", 1), min_value=1, required=False)
                ),
            )
            for number, line in enumerate([*lines, *[{}] * SPARE_ROWS])
        ]

    def _other_fields(self, request: dict[str, Any]) -> list[forms.BoundField]:
        fields: dict[str, forms.Field] = {}
        if self.order and "amount" in self.parts:
            hint = _("Leave empty to refund exactly what was paid for the items.")
            fields["amount"] = MoneyField(
                self.order.currency, label=_("Amount"), initial=request.get("amount"), required=False, help_text=hint
            )
        if "return_goods" in self.parts:
            fields["return_goods"] = forms.BooleanField(
                label=_("The customer sends the goods back"), initial=request.get("return_goods", True), required=False
            )
        if "address" in self.parts:
            fields |= address_fields(request.get("address") or (self.order.address if self.order else {}))
        fields["reason"] = forms.CharField(initial=request.get("reason"), required=False, widget=forms.HiddenInput)
        return [self._field(name, field) for name, field in fields.items()]

    def action(self) -> Action:
        """Call once the form is valid. Raises a Refusal if it does not make a request."""
        typed = self.cleaned_data
        request = {"kind": self.kind, "order": self.order.number if self.order else None}
        request |= {name: typed[name] for name in ("amount", "return_goods", "reason") if name in typed}
        if self.parts & {"held", "add"}:
            request["lines"] = [
                {
                    "sku": row.holding.ref,
                    "quantity": typed[row.quantity.name],
                    "new_sku": typed[row.swap.name] if row.swap else "",
                }
                for row in self.held
                if typed[row.quantity.name]
            ] + [
                {self.new_sku: typed[sku.name], "quantity": typed[count.name] or 1}
                for sku, count in self.added
                if typed[sku.name]
            ]
            if not request["lines"] and "amount" not in self.parts:
                raise Refusal(_("Enter how many units this is about."))
            if self.kind == "exchange" and not all(
                typed[f"swap_{n}"] for n, row in enumerate(self.held) if typed[row.quantity.name]
            ):
                raise Refusal(_("Choose what to swap each item for."))
        address = {part: typed.get(part, "") for part in Address.model_fields}
        if "address" in self.parts and (self.order or any(address.values())):
            request["address"] = address
        return parse_action(request)
