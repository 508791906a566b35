import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import tickets.knowledge.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('tickets', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Article',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=200, verbose_name='title')),
                ('body', models.TextField(help_text='Markdown. The assistant quotes one section, so give each question a “## heading” of its own.', validators=[django.core.validators.MaxLengthValidator(100000)], verbose_name='text')),
                ('questions', models.TextField(blank=True, help_text='Other ways in which customers ask this, one on each line. They help search and are not shown.', validators=[django.core.validators.MaxLengthValidator(5000)], verbose_name='also asked as')),
                ('language', models.CharField(choices=[('en', 'English'), ('zh-hans', '简体中文')], default='en', max_length=10, verbose_name='language')),
                ('topic', models.SlugField(allow_unicode=True, blank=True, help_text="Part of the article's address. Give its translation the same topic. If empty, the title is used.", max_length=200, verbose_name='topic')),
                ('published', models.BooleanField(default=True, verbose_name='published')),
                ('valid_from', models.DateField(blank=True, null=True, verbose_name='valid from')),
                ('valid_until', models.DateField(blank=True, help_text='After this day, questions about it go to a person.', null=True, verbose_name='valid until')),
                ('updated_at', models.DateTimeField(auto_now=True, verbose_name='updated')),
                ('passages', models.JSONField(default=list, editable=False)),
                ('vectors', models.BinaryField(null=True)),
                ('stamp', models.IntegerField(db_index=True, default=tickets.knowledge.models.new_stamp, editable=False)),
            ],
            options={
                'verbose_name': 'article',
                'verbose_name_plural': 'articles',
                'ordering': ['topic', 'language'],
                'constraints': [models.UniqueConstraint(fields=('topic', 'language'), name='one_article_per_topic_and_language', violation_error_message='This topic already has an article in this language.')],
            },
        ),
        migrations.CreateModel(
            name='Gap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('expired_article', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='knowledge.article', verbose_name='expired article')),
            ],
            options={
                'verbose_name': 'unanswered question',
                'verbose_name_plural': 'unanswered questions',
            },
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('language', models.CharField(choices=[('en', 'English'), ('zh-hans', '简体中文')], max_length=10)),
                ('vector', models.BinaryField(null=True)),
                ('asked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('conversation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='tickets.conversation')),
                ('gap', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='knowledge.gap')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
    ]
