import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import tickets.models.desk
import tickets.shop.money
import uuid
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('shop', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Staff',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('email', models.EmailField(max_length=254, unique=True, verbose_name='email')),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('role', models.CharField(choices=[('agent', 'Agent'), ('supervisor', 'Supervisor'), ('owner', 'Owner')], default='agent', max_length=10, verbose_name='role')),
                ('is_active', models.BooleanField(default=True, verbose_name='active')),
                ('on_duty', models.BooleanField(default=True, verbose_name='on duty')),
                ('language', models.CharField(blank=True, choices=[('en', 'English'), ('zh-hans', '简体中文')], max_length=10, verbose_name='language')),
                ('assigned_at', models.DateTimeField(editable=False, null=True)),
                ('seen_alert', models.BigIntegerField(default=0, editable=False)),
                ('hides_checklist', models.BooleanField(default=False, editable=False)),
                ('sign_outs', models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                'verbose_name': 'staff member',
                'verbose_name_plural': 'staff',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Allowance',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('rested_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('scopes', models.JSONField(default=list, editable=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('revoked_at', models.DateTimeField(blank=True, editable=False, null=True, verbose_name='revoked')),
            ],
            options={
                'verbose_name': 'API token',
                'verbose_name_plural': 'API tokens',
            },
        ),
        migrations.CreateModel(
            name='AutoRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('enabled', models.BooleanField(default=False, verbose_name='switched on')),
                ('kind', models.CharField(max_length=40, verbose_name='kind of request')),
                ('currency', models.CharField(max_length=3, validators=[tickets.shop.money.validate_currency], verbose_name='currency')),
                ('amount', models.PositiveBigIntegerField(help_text="Counts the order's and the customer's recent refunds too.", verbose_name='up to')),
                ('daily_cap', models.PositiveSmallIntegerField(default=10, validators=[django.core.validators.MinValueValidator(1)], verbose_name='requests a day, at most')),
                ('allow_undated', models.BooleanField(default=False, help_text='Their return window cannot be checked.', verbose_name='also for orders with no date')),
            ],
            options={
                'verbose_name': 'auto-approval rule',
                'verbose_name_plural': 'auto-approval rules',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='BusinessHours',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('weekday', models.PositiveSmallIntegerField(choices=[(0, 'Monday'), (1, 'Tuesday'), (2, 'Wednesday'), (3, 'Thursday'), (4, 'Friday'), (5, 'Saturday'), (6, 'Sunday')], verbose_name='day')),
                ('opens', models.TimeField(verbose_name='opens')),
                ('closes', models.TimeField(help_text='A time that is not after the opening is on the next day.', verbose_name='closes')),
            ],
            options={
                'verbose_name': 'business hours',
                'verbose_name_plural': 'business hours',
                'ordering': ['weekday', 'opens'],
            },
        ),
        migrations.CreateModel(
            name='ChatSession',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('vouched', models.BooleanField(default=False)),
                ('expires_at', models.DateTimeField(db_index=True)),
                ('customer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='chat_sessions', to='shop.customer')),
            ],
        ),
        migrations.CreateModel(
            name='Conversation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(choices=[('en', 'English'), ('zh-hans', '简体中文')], default='en', max_length=10)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('with_staff', models.BooleanField(default=False)),
                ('last_seq', models.PositiveIntegerField(default=0)),
                ('customer_seq', models.PositiveIntegerField(default=0)),
                ('answered_seq', models.PositiveIntegerField(default=0)),
                ('seen_seq', models.PositiveIntegerField(default=0)),
                ('open_ask', models.PositiveIntegerField(blank=True, null=True)),
                ('fence', models.PositiveIntegerField(default=0)),
                ('dialogue', models.JSONField(blank=True, default=dict)),
                ('rested_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('solved_at', models.DateTimeField(blank=True, null=True)),
                ('rating', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='rating')),
                ('rating_comment', models.TextField(blank=True, verbose_name='comment')),
                ('rated_at', models.DateTimeField(blank=True, null=True)),
                ('customer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='conversations', to='shop.customer')),
                ('visitor', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='conversations', to='tickets.chatsession')),
            ],
            options={
                'verbose_name': 'conversation',
                'verbose_name_plural': 'conversations',
            },
        ),
        migrations.CreateModel(
            name='Desk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('assistant_on', models.BooleanField(default=True, help_text='When off, every message goes to staff.', verbose_name='assistant answers customers')),
                ('round_robin', models.BooleanField(default=False, help_text='Each goes to the next person on duty. When off, everyone is alerted and anyone may take it.', verbose_name='assign new tickets in turn')),
                ('reply_minutes', models.PositiveSmallIntegerField(default=60, help_text='A ticket is overdue once it has waited this long. Only business hours count.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10000)], verbose_name='minutes to reply')),
                ('colour', models.CharField(default='#4b4fd6', max_length=7, validators=[django.core.validators.RegexValidator('\\A#[0-9a-fA-F]{6}\\Z', 'Enter a colour such as #4b4fd6.')], verbose_name='chat colour')),
                ('greeting', models.CharField(blank=True, help_text='Opens each conversation. Leave empty for the default.', max_length=300, verbose_name='greeting')),
                ('greeting_zh', models.CharField(blank=True, max_length=300, verbose_name='greeting, in Chinese')),
                ('allowed_origins', models.TextField(blank=True, help_text='One on each line, such as https://shop.example.com. The widget loads nowhere else.', max_length=2000, validators=[tickets.models.desk.validate_origins], verbose_name='sites that may show the chat')),
                ('signing_secret', models.CharField(blank=True, editable=False, max_length=64)),
                ('daily_tokens', models.PositiveIntegerField(default=1000000, help_text='Once the language model has used this many in a day, the assistant carries on without it.', verbose_name='daily token budget')),
                ('input_price', models.DecimalField(decimal_places=4, default=Decimal('0'), help_text="In the shop's currency. Used only to report costs.", max_digits=10, validators=[django.core.validators.MinValueValidator(0)], verbose_name='price of a million input tokens')),
                ('output_price', models.DecimalField(decimal_places=4, default=Decimal('0'), help_text="In the shop's currency. Used only to report costs.", max_digits=10, validators=[django.core.validators.MinValueValidator(0)], verbose_name='price of a million output tokens')),
                ('web_search_on', models.BooleanField(default=False, help_text='For questions that have nothing to do with the shop.', verbose_name='search the web')),
                ('web_search_url', models.CharField(blank=True, help_text='A SearXNG server that has the JSON format turned on.', max_length=200, validators=[django.core.validators.RegexValidator('\\Ahttps?://[\\w.:-]+(/[\\w./-]*)?\\Z', 'Enter an address such as http://localhost:8888.')], verbose_name='search server')),
                ('conversation_days', models.PositiveSmallIntegerField(blank=True, help_text='From the last message. Those with an open ticket or request stay. Leave empty to keep them for ever.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name='days to keep conversations')),
                ('attachment_days', models.PositiveSmallIntegerField(blank=True, help_text='Leave empty to keep them with the conversation.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name="days to keep customers' files")),
                ('trace_days', models.PositiveSmallIntegerField(blank=True, help_text='Reports count from these. Leave empty to keep them with the conversation.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name="days to keep the assistant's traces")),
                ('question_days', models.PositiveSmallIntegerField(blank=True, help_text='Leave empty to keep them with the conversation.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name='days to keep unanswered questions')),
            ],
            options={
                'verbose_name': 'desk settings',
                'verbose_name_plural': 'desk settings',
            },
        ),
        migrations.CreateModel(
            name='DiscardedFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name='Holiday',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('date', models.DateField(unique=True, verbose_name='date')),
                ('name', models.CharField(blank=True, max_length=100, verbose_name='name')),
            ],
            options={
                'verbose_name': 'holiday',
                'verbose_name_plural': 'holidays',
                'ordering': ['date'],
            },
        ),
        migrations.CreateModel(
            name='Installation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key_digest', models.CharField(blank=True, max_length=64)),
                ('storage_marker', models.CharField(blank=True, max_length=100)),
                ('port', models.PositiveIntegerField(default=8000)),
            ],
        ),
        migrations.CreateModel(
            name='Letter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4)),
                ('to', models.TextField(blank=True)),
                ('subject', models.TextField(blank=True)),
                ('body', models.TextField(blank=True)),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('sent', 'Sent'), ('failed', 'Failed')], db_index=True, default='waiting', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('give_up_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Message',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seq', models.PositiveIntegerField()),
                ('author', models.CharField(choices=[('customer', 'Customer'), ('assistant', 'Assistant'), ('staff', 'Staff'), ('system', 'System')], max_length=10)),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('client_id', models.CharField(blank=True, max_length=255)),
                ('final', models.BooleanField(default=False)),
                ('ask', models.JSONField(blank=True, null=True)),
                ('cards', models.JSONField(blank=True, default=list)),
                ('files', models.JSONField(blank=True, default=list)),
                ('answers', models.PositiveIntegerField(blank=True, null=True)),
                ('choice', models.JSONField(blank=True, null=True)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='tickets.conversation')),
                ('staff', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['seq'],
            },
        ),
        migrations.CreateModel(
            name='ModelUsage',
            fields=[
                ('day', models.DateField(primary_key=True, serialize=False)),
                ('calls', models.PositiveIntegerField(default=0)),
                ('input_tokens', models.PositiveBigIntegerField(default=0)),
                ('output_tokens', models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Policy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('return_days', models.PositiveSmallIntegerField(default=30, help_text='Later requests are flagged, not refused.', verbose_name='return window in days')),
                ('recent_days', models.PositiveSmallIntegerField(default=30, help_text="A customer's refunds in this time count together against every limit.", validators=[django.core.validators.MinValueValidator(1)], verbose_name='days that count as recent')),
                ('repeat_refunds', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1)], verbose_name='recent refunds that raise a flag')),
                ('remind_hours', models.PositiveSmallIntegerField(default=4, validators=[django.core.validators.MinValueValidator(1)], verbose_name='remind staff after (hours)')),
                ('escalate_hours', models.PositiveSmallIntegerField(default=24, verbose_name='alert supervisors after (hours)')),
                ('expire_hours', models.PositiveSmallIntegerField(default=96, help_text='An expired request changes nothing and becomes a ticket.', verbose_name='expire after (hours)')),
            ],
            options={
                'verbose_name': 'approval policy',
                'verbose_name_plural': 'approval policy',
            },
        ),
        migrations.CreateModel(
            name='Pulse',
            fields=[
                ('lane', models.CharField(choices=[('quick', 'Quick'), ('slow', 'Slow')], max_length=10, primary_key=True, serialize=False)),
                ('seen_at', models.DateTimeField()),
                ('encoder_problem', models.TextField(blank=True)),
                ('model', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='SavedReply',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=100, unique=True, verbose_name='title')),
                ('text', models.TextField(help_text='{customer}, {me} and {shop} are replaced with their names.', max_length=4000, verbose_name='text')),
                ('text_zh', models.TextField(blank=True, max_length=4000, verbose_name='text, in Chinese')),
            ],
            options={
                'verbose_name': 'saved reply',
                'verbose_name_plural': 'saved replies',
                'ordering': ['title'],
            },
        ),
        migrations.CreateModel(
            name='Tag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=40, unique=True, verbose_name='name')),
            ],
            options={
                'verbose_name': 'tag',
                'verbose_name_plural': 'tags',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Threshold',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('currency', models.CharField(max_length=3, unique=True, validators=[tickets.shop.money.validate_currency], verbose_name='currency')),
                ('amount', models.PositiveBigIntegerField(verbose_name='needs a second approver above')),
            ],
            options={
                'verbose_name': 'second-approver threshold',
                'verbose_name_plural': 'second-approver thresholds',
            },
        ),
        migrations.CreateModel(
            name='Approval',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('words', models.TextField(blank=True, verbose_name="in the customer's words")),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('kind', models.CharField(max_length=40)),
                ('request', models.JSONField()),
                ('fingerprint', models.CharField(max_length=64)),
                ('frozen_preview', models.JSONField()),
                ('currency', models.CharField(max_length=3)),
                ('amount', models.PositiveBigIntegerField(verbose_name='refund')),
                ('holds_order', models.BooleanField(default=False)),
                ('order_version', models.PositiveIntegerField(null=True)),
                ('order_facts', models.JSONField(default=dict)),
                ('flags', models.JSONField(default=list)),
                ('exposure', models.PositiveBigIntegerField(default=0)),
                ('agreed_amount', models.PositiveBigIntegerField(default=0)),
                ('changes', models.JSONField(default=dict)),
                ('blocked', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('pending', 'Waiting'), ('approved', 'Approved'), ('applied', 'Carried out'), ('rejected', 'Rejected'), ('withdrawn', 'Withdrawn'), ('expired', 'Expired'), ('failed', 'Failed')], default='pending', max_length=10)),
                ('waiting_for', models.CharField(choices=[('staff', 'Waiting for a decision'), ('second', 'Waiting for a second approver'), ('consent', 'Waiting for the customer to agree'), ('answer', "Waiting for the customer's answer")], default='staff', max_length=10)),
                ('authors', models.JSONField(default=list)),
                ('approvers', models.JSONField(default=list)),
                ('decided_by', models.CharField(blank=True, max_length=255)),
                ('decided_at', models.DateTimeField(blank=True, db_index=True, null=True)),
                ('note', models.TextField(blank=True)),
                ('reported', models.BooleanField(default=False)),
                ('chased', models.PositiveSmallIntegerField(default=0)),
                ('due_at', models.DateTimeField(blank=True, null=True)),
                ('customer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='approvals', to='shop.customer')),
                ('order', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='approvals', to='shop.order')),
                ('rule', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='approvals', to='tickets.autorule')),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='approvals', to='tickets.conversation')),
                ('followers', models.ManyToManyField(blank=True, related_name='followed_approvals', to='tickets.conversation')),
            ],
            options={
                'verbose_name': 'request',
                'verbose_name_plural': 'requests',
            },
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name='time')),
                ('event', models.CharField(choices=[('proposed', 'Proposed'), ('amended', 'Amended'), ('edited', 'Edited'), ('consented', 'Agreed to the edit'), ('asked', 'Asked the customer'), ('answered', 'Answered'), ('first_approval', 'Gave the first approval'), ('approved', 'Approved'), ('sent_back', 'Sent back to staff'), ('restored', 'Sent back after a restore'), ('applied', 'Carried out'), ('rejected', 'Rejected'), ('withdrawn', 'Withdrawn'), ('reminded', 'Reminded staff'), ('escalated', 'Alerted supervisors'), ('expired', 'Expired'), ('failed', 'Failed'), ('refund_held', 'Held the refund for review'), ('refund_released', 'Released the refund'), ('refund_found', 'Found a refund made elsewhere'), ('refund_submitted', 'Submitted the refund'), ('refund_sent', 'Sent the refund'), ('refund_failed', 'Refund failed'), ('payment', 'Recorded a payment'), ('shipped', 'Shipped'), ('delivered', 'Marked as delivered'), ('return_received', 'Received the return'), ('return_missing', 'Gave up on the return'), ('task_done', 'Did it in the shop'), ('order_edited', 'Edited the order'), ('order_expired', 'Cancelled as unpaid'), ('setting_changed', 'Changed a setting'), ('customer_exported', "Exported a customer's data"), ('customer_erased', 'Erased a customer'), ('imported', 'Imported a file')], max_length=20, verbose_name='event')),
                ('actor_id', models.CharField(db_index=True, max_length=40)),
                ('actor_name', models.CharField(blank=True, max_length=255, verbose_name='who')),
                ('amount', models.PositiveBigIntegerField(blank=True, null=True, verbose_name='amount')),
                ('currency', models.CharField(blank=True, max_length=3, verbose_name='currency')),
                ('facts', models.JSONField(blank=True, default=dict, verbose_name='details')),
                ('approval', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='history', to='tickets.approval')),
                ('order', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='history', to='shop.order')),
            ],
            options={
                'verbose_name': 'audit entry',
                'verbose_name_plural': 'audit log',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Recap',
            fields=[
                ('conversation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='recap', serialize=False, to='tickets.conversation')),
                ('through_seq', models.PositiveIntegerField()),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('conversation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='suggestion', serialize=False, to='tickets.conversation')),
                ('seq', models.PositiveIntegerField()),
                ('topics', models.JSONField(default=list)),
                ('order', models.CharField(blank=True, max_length=100)),
                ('quote', models.TextField(blank=True)),
                ('reply', models.TextField(blank=True)),
                ('sources', models.JSONField(default=list)),
                ('action', models.JSONField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Alert',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('approval', 'A request is waiting'), ('reminder', 'A request is still waiting'), ('escalation', 'A request has waited too long'), ('handoff', 'A customer needs a person'), ('reply', 'A customer has written back'), ('woken', 'A snoozed ticket is back'), ('assigned', 'A ticket was assigned to you'), ('mention', 'You were mentioned in a note')], max_length=20)),
                ('role', models.CharField(choices=[('agent', 'Agent'), ('supervisor', 'Supervisor'), ('owner', 'Owner')], default='agent', max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('staff', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='alerts', to=settings.AUTH_USER_MODEL)),
                ('approval', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='alerts', to='tickets.approval')),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='alerts', to='tickets.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(verbose_name='message')),
                ('intent', models.CharField(max_length=40, verbose_name='intent')),
                ('updated_at', models.DateTimeField(auto_now=True, verbose_name='updated')),
                ('conversation', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='tickets.conversation')),
            ],
            options={
                'verbose_name': 'learned example',
                'verbose_name_plural': 'learned examples',
            },
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('email', models.EmailField(max_length=254, unique=True, verbose_name='email')),
                ('role', models.CharField(choices=[('agent', 'Agent'), ('supervisor', 'Supervisor'), ('owner', 'Owner')], default='agent', max_length=10, verbose_name='role')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('expires_at', models.DateTimeField()),
                ('invited_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['email'],
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(max_length=40)),
                ('subject', models.BigIntegerField()),
                ('lane', models.CharField(choices=[('quick', 'Quick'), ('slow', 'Slow')], max_length=10)),
                ('call', models.BigIntegerField()),
                ('lease', models.BigIntegerField(null=True)),
                ('leased_until', models.DateTimeField(null=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('crashes', models.PositiveIntegerField(default=0)),
                ('error', models.CharField(blank=True, max_length=200)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('task', 'subject'), name='one_job_per_subject')],
            },
        ),
        migrations.CreateModel(
            name='Limit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('agent', 'Agent'), ('supervisor', 'Supervisor')], max_length=10, verbose_name='role')),
                ('currency', models.CharField(max_length=3, validators=[tickets.shop.money.validate_currency], verbose_name='currency')),
                ('amount', models.PositiveBigIntegerField(verbose_name='may approve up to')),
            ],
            options={
                'verbose_name': 'approval limit',
                'verbose_name_plural': 'approval limits',
                'constraints': [models.UniqueConstraint(fields=('role', 'currency'), name='one_limit_per_role_and_currency')],
            },
        ),
        migrations.CreateModel(
            name='Unread',
            fields=[
                ('message', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='tickets.message')),
                ('due_at', models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Attachment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('file', models.FileField(upload_to='attachments/%Y/%m')),
                ('name', models.CharField(max_length=255)),
                ('content_type', models.CharField(max_length=40)),
                ('size', models.PositiveIntegerField()),
                ('width', models.PositiveIntegerField(blank=True, null=True)),
                ('height', models.PositiveIntegerField(blank=True, null=True)),
                ('message', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attachments', to='tickets.message')),
            ],
            options={
                'verbose_name': 'attachment',
                'verbose_name_plural': 'attachments',
            },
        ),
        migrations.CreateModel(
            name='Note',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('after_seq', models.PositiveIntegerField()),
                ('kind', models.CharField(choices=[('written', 'Private note'), ('opened', 'Ticket opened'), ('taken_over', 'Took over'), ('assigned', 'Assigned to'), ('unassigned', 'Left unassigned'), ('snoozed', 'Snoozed the ticket'), ('reopened', 'Reopened the ticket'), ('closed', 'Closed the ticket')], default='written', max_length=10)),
                ('text', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='tickets.conversation')),
                ('staff', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Submission',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('client_id', models.CharField(max_length=255)),
                ('fingerprint', models.CharField(max_length=64)),
                ('approval', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='tickets.approval')),
                ('customer', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='shop.customer')),
            ],
        ),
        migrations.CreateModel(
            name='Trace',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seq', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('intent', models.CharField(blank=True, max_length=40)),
                ('confidence', models.FloatField(blank=True, null=True)),
                ('mood', models.CharField(blank=True, max_length=10)),
                ('steps', models.JSONField(default=list)),
                ('ms', models.PositiveIntegerField(default=0)),
                ('input_tokens', models.PositiveIntegerField(default=0)),
                ('output_tokens', models.PositiveIntegerField(default=0)),
                ('conversation', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='traces', to='tickets.conversation')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('language', models.CharField(max_length=10)),
                ('names', models.JSONField(default=list)),
                ('status', models.CharField(choices=[('checking', 'Checking'), ('ready', 'Ready to import'), ('importing', 'Importing'), ('done', 'Imported'), ('refused', 'Refused'), ('failed', 'Stopped'), ('discarded', 'Discarded')], default='checking', max_length=10)),
                ('done', models.PositiveIntegerField(default=0)),
                ('total', models.PositiveIntegerField(default=0)),
                ('facts', models.JSONField(default=dict)),
                ('problem', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('staff', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'import',
                'verbose_name_plural': 'imports',
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='SignInCode',
            fields=[
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='code', serialize=False, to='tickets.chatsession')),
                ('digest', models.CharField(max_length=64)),
                ('tries_left', models.PositiveSmallIntegerField()),
                ('expires_at', models.DateTimeField()),
                ('customer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='shop.customer')),
            ],
        ),
        migrations.CreateModel(
            name='Ticket',
            fields=[
                ('conversation', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='ticket', serialize=False, to='tickets.conversation')),
                ('status', models.CharField(choices=[('open', 'Open'), ('waiting', 'Waiting for the customer'), ('snoozed', 'Snoozed'), ('closed', 'Closed')], default='open', max_length=10, verbose_name='status')),
                ('reason', models.CharField(choices=[('asked', 'Asked for a person'), ('angry', 'Angry customer'), ('not_understood', 'Not understood'), ('no_answer', 'No answer known'), ('fault', 'Assistant failed or timed out'), ('assistant_off', 'Assistant is off'), ('taken_over', 'Taken over by staff'), ('request_expired', 'Request expired'), ('request_failed', 'Request failed'), ('refund_failed', 'Refund failed'), ('restored', 'Unanswered in a restored backup'), ('instructions', 'Needs return or payment instructions')], max_length=20, verbose_name='reason')),
                ('summary', models.TextField(blank=True, verbose_name='summary')),
                ('priority', models.PositiveSmallIntegerField(choices=[(3, 'Urgent'), (2, 'High'), (1, 'Normal'), (0, 'Low')], default=1, verbose_name='priority')),
                ('opened_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name='opened')),
                ('first_reply_at', models.DateTimeField(blank=True, null=True, verbose_name='first answered')),
                ('closed_at', models.DateTimeField(blank=True, null=True, verbose_name='closed')),
                ('waiting_since', models.DateTimeField(default=django.utils.timezone.now)),
                ('reply_due_at', models.DateTimeField(blank=True, null=True, verbose_name='reply due')),
                ('snoozed_until', models.DateTimeField(blank=True, null=True)),
                ('updated_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('assignee', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tickets', to=settings.AUTH_USER_MODEL)),
                ('closed_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('first_reply_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('tags', models.ManyToManyField(blank=True, related_name='tickets', to='tickets.tag')),
            ],
            options={
                'verbose_name': 'ticket',
                'verbose_name_plural': 'tickets',
            },
        ),
        migrations.AddIndex(
            model_name='approval',
            index=models.Index(fields=['status', 'due_at'], name='tickets_app_status_55d031_idx'),
        ),
        migrations.AddConstraint(
            model_name='approval',
            constraint=models.UniqueConstraint(condition=models.Q(('status__in', ['pending', 'approved'])), fields=('customer', 'fingerprint'), name='one_open_request_of_a_thing'),
        ),
        migrations.AddIndex(
            model_name='alert',
            index=models.Index(fields=['staff', 'id'], name='alerts_for_staff'),
        ),
        migrations.AddConstraint(
            model_name='message',
            constraint=models.UniqueConstraint(fields=('conversation', 'seq'), name='one_message_per_seq'),
        ),
        migrations.AddConstraint(
            model_name='message',
            constraint=models.UniqueConstraint(condition=models.Q(('client_id', ''), _negated=True), fields=('conversation', 'client_id'), name='one_message_per_client_id'),
        ),
        migrations.AddIndex(
            model_name='note',
            index=models.Index(fields=['conversation', 'after_seq'], name='notes_in_order'),
        ),
        migrations.AddConstraint(
            model_name='submission',
            constraint=models.UniqueConstraint(fields=('customer', 'client_id'), name='one_request_per_client_id'),
        ),
        migrations.AddConstraint(
            model_name='trace',
            constraint=models.UniqueConstraint(fields=('conversation', 'seq'), name='one_trace_per_message'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(fields=['status', '-priority', 'waiting_since'], name='tickets_in_queue'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(fields=['assignee', 'status', '-priority', 'waiting_since'], name='tickets_of_assignee'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(fields=['status', 'reply_due_at'], name='tickets_by_deadline'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(fields=['status', 'snoozed_until'], name='tickets_by_waking'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(fields=['status', 'updated_at'], name='tickets_by_activity'),
        ),
    ]
