import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import tickets.shop.models.shop
import tickets.shop.money
import uuid
from decimal import Decimal
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Customer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('email', models.EmailField(max_length=254, unique=True, verbose_name='email')),
                ('name', models.CharField(blank=True, max_length=255, verbose_name='name')),
                ('phone', models.CharField(blank=True, max_length=255, verbose_name='phone')),
                ('language', models.CharField(blank=True, choices=[('en', 'English'), ('zh-hans', '简体中文')], max_length=10, verbose_name='language')),
            ],
            options={
                'verbose_name': 'customer',
                'verbose_name_plural': 'customers',
            },
        ),
        migrations.CreateModel(
            name='Erasure',
            fields=[
                ('digest', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('erased_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Product',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(db_index=True, max_length=500, verbose_name='name')),
                ('name_zh', models.CharField(blank=True, max_length=500, verbose_name='name in Chinese')),
                ('description', models.TextField(blank=True, verbose_name='description')),
                ('description_zh', models.TextField(blank=True, verbose_name='description in Chinese')),
                ('published', models.BooleanField(default=True, help_text='Only these are offered in chat.', verbose_name='published')),
                ('final_sale', models.BooleanField(default=False, help_text='Requests to send it back are flagged for staff.', verbose_name='final sale')),
                ('key', models.CharField(blank=True, db_index=True, editable=False, max_length=300)),
                ('updated_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, verbose_name='updated')),
            ],
            options={
                'verbose_name': 'product',
                'verbose_name_plural': 'products',
            },
        ),
        migrations.CreateModel(
            name='Reconciliation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('route', models.CharField(choices=[('manual', 'Paid by staff'), ('sandbox', 'Play money'), ('stripe', 'Stripe')], max_length=20, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('read_at', models.DateTimeField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('webhook_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Shop',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=100, verbose_name='name')),
                ('language', models.CharField(choices=[('en', 'English'), ('zh-hans', '简体中文')], default='en', max_length=10, verbose_name='language')),
                ('time_zone', models.CharField(default='UTC', max_length=64, validators=[tickets.shop.models.shop.validate_time_zone], verbose_name='time zone')),
                ('currency', models.CharField(default='USD', max_length=3, validators=[tickets.shop.money.validate_currency], verbose_name='currency')),
                ('tax_rate', models.DecimalField(decimal_places=3, default=Decimal('0'), help_text='Added to orders placed in Handoff. Leave at 0 if your prices include tax.', max_digits=6, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='tax rate (%)')),
                ('shipping_fee', models.PositiveBigIntegerField(default=0, help_text='Added to orders placed in Handoff.', verbose_name='shipping fee')),
                ('unpaid_days', models.PositiveSmallIntegerField(default=3, help_text='An order placed in Handoff is cancelled, and its stock freed, if it stays unpaid this long.', validators=[django.core.validators.MinValueValidator(1)], verbose_name='days to pay')),
                ('payment_instructions', models.TextField(blank=True, help_text='Sent with every amount due. If empty, staff get a ticket instead.', verbose_name='how to pay')),
                ('payment_instructions_zh', models.TextField(blank=True, verbose_name='how to pay, in Chinese')),
                ('return_instructions', models.TextField(blank=True, help_text='Sent with every return. If empty, staff get a ticket instead.', verbose_name='how to return goods')),
                ('return_instructions_zh', models.TextField(blank=True, verbose_name='how to return goods, in Chinese')),
                ('refunds_wait_for_goods', models.BooleanField(default=False, help_text='Pay an approved refund only once its return is marked as received.', verbose_name='refunds wait for the goods')),
                ('refunds_by_stripe', models.BooleanField(default=False, editable=False)),
            ],
            options={
                'verbose_name': 'shop settings',
                'verbose_name_plural': 'shop settings',
            },
        ),
        migrations.CreateModel(
            name='StockCount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=16, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Order',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.CharField(max_length=100, unique=True, verbose_name='number')),
                ('status', models.CharField(choices=[('unpaid', 'Awaiting payment'), ('paid', 'Being prepared'), ('shipped', 'Shipped'), ('delivered', 'Delivered'), ('cancelled', 'Cancelled')], max_length=10, verbose_name='status')),
                ('source', models.CharField(choices=[('handoff', 'Placed in Handoff'), ('import', 'Imported')], default='handoff', max_length=20, verbose_name='source')),
                ('route', models.CharField(choices=[('manual', 'Paid by staff'), ('sandbox', 'Play money'), ('stripe', 'Stripe')], default='manual', max_length=20, verbose_name='refund route')),
                ('payment_reference', models.CharField(blank=True, max_length=255, verbose_name='payment reference')),
                ('address', models.JSONField(blank=True, default=dict, verbose_name='address')),
                ('placed_at', models.DateTimeField(blank=True, null=True, verbose_name='placed')),
                ('delivered_at', models.DateTimeField(blank=True, null=True, verbose_name='delivered')),
                ('expires_at', models.DateTimeField(blank=True, db_index=True, null=True, verbose_name='pay by')),
                ('currency', models.CharField(max_length=3, validators=[tickets.shop.money.validate_currency], verbose_name='currency')),
                ('subtotal', models.PositiveBigIntegerField(default=0, verbose_name='subtotal')),
                ('discount', models.PositiveBigIntegerField(default=0, verbose_name='discount')),
                ('tax', models.PositiveBigIntegerField(default=0, verbose_name='tax')),
                ('shipping', models.PositiveBigIntegerField(default=0, verbose_name='shipping')),
                ('tax_included', models.BooleanField(default=False, verbose_name='prices include tax')),
                ('total', models.PositiveBigIntegerField(default=0, verbose_name='total')),
                ('paid', models.PositiveBigIntegerField(default=0, verbose_name='paid')),
                ('refunded', models.PositiveBigIntegerField(default=0, verbose_name='refunded')),
                ('on_hold', models.BooleanField(default=False, verbose_name='on hold')),
                ('version', models.PositiveIntegerField(default=1, editable=False)),
                ('changed_at', models.DateTimeField(editable=False, null=True)),
                ('erased', models.BooleanField(default=False, editable=False)),
                ('imported', models.JSONField(default=dict, editable=False)),
                ('customer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='orders', to='shop.customer', verbose_name='customer')),
            ],
            options={
                'verbose_name': 'order',
                'verbose_name_plural': 'orders',
            },
        ),
        migrations.CreateModel(
            name='Payment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('amount', models.PositiveBigIntegerField(verbose_name='amount')),
                ('reference', models.CharField(blank=True, max_length=255, verbose_name='reference')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='received')),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='payments', to='shop.order')),
            ],
            options={
                'verbose_name': 'payment',
                'verbose_name_plural': 'payments',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Refund',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('amount', models.PositiveBigIntegerField(verbose_name='amount')),
                ('status', models.CharField(choices=[('reserved', 'Approved'), ('submitted', 'Submitted'), ('settled', 'Sent'), ('failed', 'Failed'), ('unknown', 'Being checked')], db_index=True, default='reserved', max_length=10, verbose_name='status')),
                ('reference', models.CharField(blank=True, max_length=255, verbose_name='reference')),
                ('failure', models.TextField(blank=True, verbose_name='why it failed')),
                ('imported', models.BooleanField(default=False, editable=False)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True, verbose_name='approved')),
                ('sent_at', models.DateTimeField(blank=True, null=True, verbose_name='sent')),
                ('held', models.BooleanField(db_index=True, default=False, verbose_name='held for review')),
                ('doubt', models.CharField(blank=True, choices=[('restored', 'A backup was restored. This may have been paid since the backup was made.'), ('duplicate', 'The payment has another refund, which may be for the same thing.'), ('too_large', 'This is more than is left of the payment.'), ('disputed', 'The payment is disputed. Refunding it could pay the customer twice.'), ('wrong_payment', 'The payment has another amount or currency, or is on another order too.'), ('no_payment', 'The payment provider cannot find the payment.'), ('declined', 'The payment provider refused this refund.'), ('unconfirmed', 'The payment provider cannot say whether it paid. Look in its dashboard.'), ('no_access', "The payment provider does not accept Handoff's key. Handoff keeps trying."), ('no_answer', 'The payment provider has not answered. Handoff keeps trying.'), ('needs_customer', "The payment provider is waiting for the customer's bank details.")], db_index=True, max_length=20)),
                ('doubt_detail', models.TextField(blank=True)),
                ('tried_at', models.DateTimeField(editable=False, null=True)),
                ('spent_keys', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('provider_id', models.CharField(blank=True, editable=False, max_length=255)),
                ('unexplained', models.BooleanField(default=False, editable=False)),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='refunds', to='shop.order', verbose_name='order')),
            ],
            options={
                'verbose_name': 'refund',
                'verbose_name_plural': 'refunds',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='RefundShare',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=500)),
                ('amount', models.PositiveBigIntegerField()),
                ('product', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='shop.product')),
                ('refund', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shares', to='shop.refund')),
            ],
        ),
        migrations.CreateModel(
            name='Return',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(editable=False, unique=True)),
                ('contents', models.JSONField(editable=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='approved')),
                ('received_at', models.DateTimeField(blank=True, db_index=True, null=True, verbose_name='received')),
                ('restocked', models.BooleanField(default=False, verbose_name='put back in stock')),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='returns', to='shop.order', verbose_name='order')),
            ],
            options={
                'verbose_name': 'return',
                'verbose_name_plural': 'returns',
                'ordering': ['pk'],
            },
        ),
        migrations.AddField(
            model_name='refund',
            name='awaits',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='refunds', to='shop.return'),
        ),
        migrations.CreateModel(
            name='Shipment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('carrier', models.CharField(blank=True, max_length=100, verbose_name='carrier')),
                ('tracking_number', models.CharField(blank=True, max_length=255, verbose_name='tracking number')),
                ('tracking_url', models.URLField(blank=True, max_length=1000, verbose_name='tracking link')),
                ('shipped_at', models.DateTimeField(blank=True, null=True, verbose_name='shipped')),
                ('expected_on', models.DateField(blank=True, null=True, verbose_name='expected delivery')),
                ('contents', models.JSONField(default=dict, editable=False)),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shipments', to='shop.order')),
            ],
            options={
                'verbose_name': 'shipment',
                'verbose_name_plural': 'shipments',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='ShopTask',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('hold', 'Hold the order: do not ship it yet'), ('release', 'Release the hold'), ('change', 'Make this change')], max_length=10, verbose_name='task')),
                ('key', models.UUIDField(editable=False, null=True, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='created')),
                ('done_at', models.DateTimeField(blank=True, db_index=True, null=True, verbose_name='done')),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='tasks', to='shop.order', verbose_name='order')),
            ],
            options={
                'verbose_name': 'task in your shop',
                'verbose_name_plural': 'tasks in your shop',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Variant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sku', models.CharField(blank=True, db_index=True, max_length=255, verbose_name='SKU')),
                ('options', models.CharField(blank=True, help_text='Such as “color: blue; size: M”.', max_length=1000, verbose_name='options')),
                ('options_zh', models.CharField(blank=True, max_length=1000, verbose_name='options in Chinese')),
                ('price', models.PositiveBigIntegerField(verbose_name='price')),
                ('currency', models.CharField(max_length=3, validators=[tickets.shop.money.validate_currency], verbose_name='currency')),
                ('stock', models.IntegerField(blank=True, help_text='Leave empty if it is not tracked.', null=True, verbose_name='stock')),
                ('key', models.CharField(blank=True, editable=False, max_length=300)),
                ('imported_stock', models.IntegerField(editable=False, null=True)),
                ('moved_at', models.DateTimeField(editable=False, null=True)),
                ('product', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='variants', to='shop.product', verbose_name='product')),
            ],
            options={
                'verbose_name': 'variant',
                'verbose_name_plural': 'variants',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='OrderLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sku', models.CharField(blank=True, max_length=255, verbose_name='SKU')),
                ('name', models.CharField(max_length=500, verbose_name='name')),
                ('options', models.CharField(blank=True, max_length=1000, verbose_name='options')),
                ('price', models.PositiveBigIntegerField(verbose_name='price')),
                ('quantity', models.PositiveIntegerField(verbose_name='quantity')),
                ('shipped', models.PositiveIntegerField(default=0, verbose_name='shipped')),
                ('removed', models.PositiveIntegerField(default=0, verbose_name='removed')),
                ('value', models.PositiveBigIntegerField(verbose_name='charged')),
                ('replacement', models.BooleanField(default=False, verbose_name='replacement')),
                ('imported', models.BooleanField(default=False, editable=False)),
                ('order', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='shop.order')),
                ('variant', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='shop.variant', verbose_name='variant')),
            ],
            options={
                'verbose_name': 'order line',
                'verbose_name_plural': 'order lines',
                'ordering': ['pk'],
            },
        ),
        migrations.AddIndex(
            model_name='order',
            index=models.Index(condition=models.Q(('total__gt', models.F('paid')), models.Q(('status', 'cancelled'), _negated=True)), fields=['id'], name='orders_with_amount_due'),
        ),
        migrations.AddIndex(
            model_name='order',
            index=models.Index(models.Func('placed_at', output_field=models.DateTimeField(), template="COALESCE(%(expressions)s, '1970-01-01')"), models.F('id'), name='orders_by_date'),
        ),
        migrations.AddIndex(
            model_name='order',
            index=models.Index(models.F('status'), models.Func('placed_at', output_field=models.DateTimeField(), template="COALESCE(%(expressions)s, '1970-01-01')"), models.F('id'), name='orders_by_status'),
        ),
        migrations.AddIndex(
            model_name='order',
            index=models.Index(models.Func('placed_at', output_field=models.DateTimeField(), template="COALESCE(%(expressions)s, '1970-01-01')"), models.F('id'), condition=models.Q(('on_hold', True)), name='orders_on_hold'),
        ),
        migrations.AddIndex(
            model_name='order',
            index=models.Index(models.Func('placed_at', output_field=models.DateTimeField(), template="COALESCE(%(expressions)s, '1970-01-01')"), models.F('id'), condition=models.Q(('refunded__gt', 0)), name='orders_refunded'),
        ),
        migrations.AddIndex(
            model_name='order',
            index=models.Index(condition=models.Q(('route', 'stripe')), fields=['payment_reference'], name='orders_by_stripe_payment'),
        ),
        migrations.AddConstraint(
            model_name='order',
            constraint=models.CheckConstraint(condition=models.Q(('refunded__lte', models.F('paid'))), name='refunds_within_paid'),
        ),
        migrations.AddConstraint(
            model_name='refund',
            constraint=models.CheckConstraint(condition=models.Q(('amount__gt', 0)), name='refund_is_positive'),
        ),
        migrations.AddIndex(
            model_name='shipment',
            index=models.Index(fields=['tracking_number'], name='shipments_by_tracking'),
        ),
        migrations.AddIndex(
            model_name='orderline',
            index=models.Index(condition=models.Q(('shipped__lt', models.F('quantity'))), fields=['order'], name='unshipped_lines'),
        ),
        migrations.AddIndex(
            model_name='orderline',
            index=models.Index(fields=['sku', 'order'], name='lines_by_sku'),
        ),
        migrations.AddConstraint(
            model_name='orderline',
            constraint=models.CheckConstraint(condition=models.Q(('shipped__lte', models.F('quantity'))), name='shipped_within_quantity'),
        ),
    ]
