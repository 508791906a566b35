from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from console.admin.base import PricedForm, RecordAdmin
from tickets.shop.models import Product, Variant
from tickets.shop.money import format_money
from tickets.shop.text import storable

# With more, the product's form would pass Django's limit on fields. They are then edited one by one.
MAX_INLINE = 80


def _touch(product_id: int) -> None:
    """Search in chat notices a changed variant by its product's date."""
    Product.objects.filter(pk=product_id).update(updated_at=timezone.now())


class VariantForm(PricedForm[Variant]):
    """Orders move stock while a form is open, so it is compared with what the form first showed."""

    money = ("price",)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():  # In a table, a column's heading is no label to a screen reader.
            field.widget.attrs["aria-label"] = field.label
        if "stock" in self.fields:
            self.fields["stock"].show_hidden_initial = True

    def clean_stock(self) -> int | None:
        typed: int | None = self.cleaned_data["stock"]
        if self.instance.pk is None:
            return typed
        # The admin validates and saves in one transaction, so this holds until the row is written.
        now = Variant.objects.select_for_update().get(pk=self.instance.pk).stock
        if "stock" not in self.changed_data:
            return now
        shown = self["stock"].html_initial_name
        if typed != now and self.fields["stock"].has_changed(now, self.data.get(shown)):
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data[shown] = "" if now is None else now
            raise forms.ValidationError(
                _("Stock has moved to %(stock)s since you opened this page. Check your figure and save again."),
                params={"stock": "—" if now is None else now},
            )
        return typed


class VariantFields:
    form = VariantForm

    @admin.display(description=_("price"))
    def amount(self, variant: Variant) -> str:
        return format_money(variant.price, variant.currency)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        price = ["price", "currency"] if request.user.has_perm("shop.change_variant") else ["amount"]
        return ["sku", "options", "options_zh", *price, "stock"]


class VariantInline(VariantFields, admin.TabularInline[Variant, Product]):  # type: ignore[misc]
    model = Variant
    extra = 0
    readonly_fields = ["amount"]

    def get_min_num(self, request: HttpRequest, obj: Product | None = None, **kwargs: Any) -> int:
        return 0 if obj else 1

    def get_queryset(self, request: HttpRequest) -> QuerySet[Variant]:
        return super().get_queryset(request).select_related("product")


@admin.register(Product)
class ProductAdmin(RecordAdmin[Product]):
    list_display = ["name", "name_zh", "prices", "stock", "published"]
    list_filter = ["published", "final_sale"]
    ordering = ["name"]
    search_fields = ["name"]
    search_help_text = _("Name or SKU")

    @admin.display(description=_("price"))
    def prices(self, product: Product) -> str:
        listed = sorted({(variant.currency, variant.price) for variant in product.variants.all()})
        return " – ".join(format_money(price, currency) for currency, price in listed[:1] + listed[1:][-1:])

    @admin.display(description=_("stock"))
    def stock(self, product: Product) -> int | None:
        tracked = [variant.stock for variant in product.variants.all() if variant.stock is not None]
        return sum(tracked) if tracked else None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).prefetch_related("variants")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Product], search_term: str) -> Any:
        if not search_term.strip():
            return queryset, False
        return queryset.filter(_named(search_term) | Q(pk__in=_with_sku(search_term).values("product"))), False

    def get_inlines(self, request: HttpRequest, obj: Product | None) -> list[Any]:
        return [] if obj and obj.variants.count() > MAX_INLINE else [VariantInline]


@admin.register(Variant)
class VariantAdmin(VariantFields, RecordAdmin[Variant]):  # type: ignore[misc]
    list_display = ["__str__", "sku", "amount", "stock"]
    list_select_related = ["product"]
    readonly_fields = ["amount"]
    autocomplete_fields = ["product"]
    search_fields = ["sku"]
    search_help_text = _("Name or SKU")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ([] if obj else ["product"]) + super().get_fields(request, obj)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Variant], search_term: str) -> Any:
        if not search_term.strip():
            return queryset, False
        products = Product.objects.filter(_named(search_term))
        return queryset.filter(Q(product__in=products) | Q(pk__in=_with_sku(search_term))), False

    def save_model(self, request: HttpRequest, obj: Variant, form: Any, change: bool) -> None:
        obj.save()
        _touch(obj.product_id)

    def delete_model(self, request: HttpRequest, obj: Variant) -> None:
        obj.delete()
        _touch(obj.product_id)


def _named(typed: str) -> Q:
    return Q(*(Q(name__icontains=word) | Q(name_zh__icontains=word) for word in storable(typed)[:255].split()[:5]))


def _with_sku(typed: str) -> QuerySet[Variant]:
    return Variant.objects.filter(sku__istartswith=storable(typed)[:255])
