"""Records how transformers' Jinja renders small templates, into tests/recorded/jinja.json.

Each line of SNIPPETS is a template. Run with transformers and jinja2 installed.
"""

import json
from pathlib import Path

from transformers.utils.chat_template_utils import render_jinja_template

ROOT = Path(__file__).resolve().parents[2]

VARIABLES = {
    "s": " Héllo, wörld-wide\tweb \n",
    "lines": "one\n\ntwo\r\nthree\n",
    "odd": "it's \"q\" \\ \x07\x7f\xa0\u200b e\u0301 🦜 <&>",
    "n": 7,
    "xs": [3, 1, 2, 1],
    "words": ["b", "A", "a", "C"],
    "d": {"b": 1, "A": [None, True, 0.5], "c": {}, "e": []},
    "schema": {"type": "array", "items": {"type": "string"}, "properties": {"items": 1, "keys": 2, "get": 3}},
    "people": [{"name": "Bo", "age": 30, "pet": {"kind": "cat"}}, {"name": "al", "age": 4, "pet": {"kind": "dog"}}],
    "floats": [0.1, 1e-5, 1.5e300, -2.5, 1e-4, 123456.789],
    "nothing": None,
}

SNIPPETS = r"""
{{ d }} {{ xs }} {{ (1,) }} {{ (1, 'a') }} {{ () }} {{ nothing }} {{ missing }} {{ true }} {{ [missing] }}
{{ [odd] }} {{ ["it's"] }} {{ floats }} {{ 1.0 }} {{ 1e16 }} {{ 10 / 4 }} {{ 4 / 2 }} {{ floats | tojson }}
{{ d | tojson }} {{ odd | tojson }} {{ odd | tojson(ensure_ascii=true) }} {{ {1: 2, none: 3} | tojson }}
{{ d | tojson(indent=2) }} {{ d | tojson(indent=0) }} {{ d | tojson(indent='\t', sort_keys=true) }}
{{ d | tojson(separators=(',', ':')) }} {{ d | tojson(true) }} {{ (1, 2) | tojson }} {{ xs[1:] | tojson }}
{{ missing | tojson }}
{{ 'a' ~ none ~ 1 ~ d ~ missing ~ false }} {{ d | string }} {{ xs | trim }} {{ nothing | string | length }}
{{ 'a' + 1 }}
{{ 'a' + none }}
{{ 'a' + missing }}
{{ 'a' + xs }}
{{ xs + [4] }} {{ xs[:1] + xs[-1:] }} {{ (1,) + (2,) }} {{ n + 0.5 }} {{ n + true }} {{ n * 2 }} {{ n - 9 }} {{ n // 2 }}
{{ s[:2] * 2 }}|{{ 2 * words }}|{{ s * 0 }}|{{ s * -1 }}|{{ -n % 3 }} {{ n % -3 }} {{ n % 2.5 }} {{ n ** 2 }}
{{ s[1:4] }}|{{ s[-5:] }}|{{ s[::-1] }}|{{ s[::3] }}|{{ s[5:2] }}|{{ s[9:2:-2] }}|{{ s[2] }}|{{ s[-99:99] }}
{{ xs[::-1] }} {{ xs[1:-1] }} {{ xs[:-9] }} {{ xs[-1] }} {{ xs[9] }} {{ xs[2::-1] }} {{ xs[1:][0] }} {{ xs[1:] is sequence }}
{{ '%s-%d-%5.2f-%%-%03d' % ('a', n, 0.5, n) }} {{ '<%s>' % s }} {{ '%(a)s' % {'a': n} }} {{ '%s, %s' | format(n, d) }} {{ '%-3s|%3s|%04d' % ('a', 'b', -n) }}
{{ '<{}|{}>'.format(n, 'a') }} {{ '{1}{0}{x}{{}}'.format('a', 'b', x=none) }} {{ '{:>4}|{:.1f}'.format('a', 0.25) }}
{{ s.strip() }}|{{ s.lstrip() }}|{{ s.rstrip() }}|{{ s.strip(' H\n') }}|{{ '\x1c\x85a\ufeff' | trim }}|{{ s | trim(' ') }}
{{ s.split() }} {{ s.split(',') }} {{ s.split(none, 1) }} {{ s.rsplit(none, 1) }} {{ s.split('l', 2) }} {{ s.rsplit('l', 1) }}
{{ ''.split() }} {{ ''.split(',') }} {{ s.split(sep='l', maxsplit=1) }} {{ ' a '.split(none, 1) }} {{ ' a '.split(none, 0) }}
{{ lines.splitlines() }} {{ lines.splitlines(true) }} {{ s.partition('l') | list }} {{ s.rpartition('?') | list }}
{{ s.upper() }}{{ s.lower() }}{{ s.title() }}{{ s | title }}{{ s.strip().capitalize() }}{{ "it's ß" | upper }}{{ "it's".title() }}
{{ s.replace('l', 'L') }}{{ s.replace('l', '', 2) }}{{ 'ab'.replace('', '-') }}{{ n | replace(7, 8) }}{{ s | replace('l', 'L', count=1) }}
{{ s.find('w') }} {{ s.rfind('w') }} {{ s.find('?') }} {{ s.find('w', 9) }} {{ s.index('l') }} {{ s.count('l') }}
{{ s.startswith(' H') }} {{ s.startswith(('x', ' ')) }} {{ s.endswith('x') }} {{ s.startswith('H', 1) }}
{{ s.removeprefix(' ') }}{{ s.removesuffix('\n') }}{{ s.removesuffix('x') }}{{ '7'.zfill(3) }}{{ 'a'.ljust(3, '.') }}{{ 'a' | center(4) }}|
{{ '12'.isdigit() }} {{ ''.isdigit() }} {{ 'é'.isalpha() }} {{ ' \n'.isspace() }} {{ 'a1'.islower() }} {{ 'A'.isupper() }}
{{ ', '.join(words) }} {{ xs | join }} {{ d | join('-') }} {{ people | join(', ', attribute='name') }} {{ s | join('.') }}
{{ lines | indent }}|{{ lines | indent(2, true) }}|{{ lines | indent('> ', blank=true) }}|{{ '' | indent(first=true) }}|
{{ s | truncate(12, leeway=0) }}|{{ s | truncate(9, true, '~', 0) }}|{{ s | truncate }}|{{ s | wordcount }}
{{ odd | e }} {{ "<'" + (odd | safe) + '">' }} {{ "<" ~ (odd | safe) }} {{ odd | safe | e }}
{{ missing | default('x') }} {{ nothing | default('x') }} {{ '' | d('x', true) }} {{ 0 | default('x', boolean=true) }} {{ missing | default(none) }}
{{ missing | length }} {{ s | length }} {{ d | count }} {{ missing | list }} {{ 'ab' | list }} {{ d | list }} {{ [] | first }} {{ s | last }}
{{ nothing | length }}
{% for x in nothing %}{% endfor %}
{% for x in missing %}a{% else %}b{% endfor %}{% for c in s %}[{{ c }}]{% endfor %}{% for k, v in d.items() %}{{ k }}{% endfor %}
{{ xs | sort }} {{ words | sort }} {{ words | sort(true, true) }} {{ people | sort(attribute='age') | map(attribute='name') | list }}
{{ d | dictsort }} {{ d | dictsort(true) | map('first') | list }} {{ {'a': 2, 'b': 1} | dictsort(by='value') }} {{ d | items | list }}
{{ xs | unique | list }} {{ words | unique | list }} {{ xs | min }} {{ words | max }} {{ xs | sum }} {{ people | sum('age', 1) }}
{{ xs | reverse | list }} {{ 'ab' | reverse }} {{ xs | batch(3) | list }} {{ xs | batch(3, 0) | list }} {{ xs | slice(3) | list }}
{% for kind, all in people | groupby('pet.kind') %}{{ kind }}{{ all | length }}{% endfor %}
{% for group in people | groupby('age') %}{{ group.grouper }}{{ group.list | length }}{% endfor %}
{{ xs | select('odd') | list }} {{ xs | reject('==', 1) | list }} {{ [0, 1] | select | list }} {{ xs | select('in', [1, 2]) | list }}
{{ people | selectattr('age', 'gt', 5) | map(attribute='pet.kind') | list }} {{ people | rejectattr('x', 'defined') | list | length }}
{{ words | map('upper') | join }} {{ words | map('replace', 'a', 'x') | list }} {{ people | map(attribute='x', default=0) | list }}
{{ nothing | selectattr('a') | list }} {{ missing | map('upper') | list }} {{ 'yes' if xs | select('none') else 'no' }}
{% for v in [nothing, missing, s, n, 0.5, true, xs, d] %}{{ [v is iterable, v is sequence, v is mapping, v is string, v is number, v is integer, v is float, v is boolean, v is none, v is defined] }}{% endfor %}
{{ n is odd }} {{ n is divisibleby 7 }} {{ nothing is sameas none }} {{ 1 is sameas true }} {{ 1 is true }} {{ n is in xs }} {{ range is callable }}
{{ schema.properties.items() | list }} {{ schema['items'] }} {{ schema.items.type }} {{ schema.items is mapping }} {{ schema.properties.get('get') }}
{{ 'a' if d['items'] else 'b' }} {{ d.items is defined }} {{ d.keys() | list }} {{ d.values() | list }} {{ d.get('x') }} {{ d.get('x', 1) }}
{% set ns = namespace(items=[1], n=0) %}{% for x in xs %}{% set ns.n = ns.n + x %}{% set ns.items = ns.items + [x] %}{% endfor %}{{ ns.n }}{{ ns.items }}
{% set total = 0 %}{% for x in xs %}{{ total }}{% set total = total + x %}{% endfor %}{{ total }}
{% for x in xs %}{% if x == 1 %}{% set seen = true %}{% endif %}{{ seen }},{% endfor %}
{% for x in xs if x != 2 %}{{ loop.index }}/{{ loop.length }}{{ loop.previtem }}{{ loop.nextitem }}{{ loop.cycle('a', 'b') }}{{ loop.last }}{% endfor %}
{% for x in xs %}{% if x == 1 %}{% continue %}{% elif x == 2 %}{% break %}{% endif %}{{ x }}{% endfor %}
{% for x in [[1, [2]], 3] recursive %}{% if x is iterable %}({{ loop(x) }}){{ loop(x) | length }}{% else %}{{ x }}{% endif %}{% endfor %}
{% macro tag(name, body='-') %}<{{ name }}>{{ body }}{% endmacro %}{{ tag('a') ~ tag(body=tag('c') | upper, name='b') }}
{% macro down(k) %}{% if k %}{{ k }}{{ down(k - 1) }}{% endif %}{% endmacro %}{{ down(20) }}{{ down(0) | length }}
{% macro outer() %}{{ inner() }}{{ later }}{% endmacro %}{% macro inner() %}i{% endmacro %}{% set later = 1 %}{{ outer() }}
{% set ns = namespace() %}{% set ys = xs %}{% macro m() %}{% set ns.x = 1 %}{{ ys[1:] }}{% endmacro %}{{ m() }}{{ ns.x }}
{% set width = 2 %}{% macro m(xs) %}{% filter indent(width, true) %}{{ xs }}{% endfilter %}{% endmacro %}{{ m(1) }}{{ xs }}
{% macro wrap() %}[{{ caller(1) }}]{% endmacro %}{% call(x) wrap() %}{{ x }}{{ n }}{% endcall %}
{% macro pair(a, b=a) %}{{ a }}{{ b }}{% endmacro %}{{ pair(1) }}{% macro chain(a=n, b=a + 1, c=b if b else 0) %}{{ c }}{% endmacro %}{{ chain() }}{{ chain(b=2) }}
{% set block %}a{{ n }}{% endset %}{{ block * 2 }}{% filter upper %}b{{ s }}{% endfilter %}{% set t | trim %} c {% endset %}{{ t }}
{% for x in xs %}{% generation %}{% set inside = 1 %}{{ loop.index }}{% endgeneration %}{{ inside }}{% endfor %}
{% set a, b = 'x y'.split() %}{{ b }}{{ a }}{% with c = 1 %}{{ c }}{% endwith %}{{ c }}{% raw %}{{ generation }}{% endraw %}
{% set comma = joiner('; ') %}{% for x in xs %}{{ comma() }}{{ x }}{% endfor %} {{ range(5, 0, -2) | list }} {{ dict([('a', 1)], b=2) }}
{% set row = cycler('a', 'b') %}{{ row.next() }}{{ row.current }}{{ row.next() }}{{ row.next() }}
{{ '12' | int + 1 }} {{ 'x' | int }} {{ 2.7 | int }} {{ '1.5' | float }} {{ 2.567 | round(1) }} {{ 2.5 | round }} {{ n | round }} {{ 2.11 | round(1, 'ceil') }} {{ -0.5 | abs }} {{ -n | abs }} {{ nothing | int }}
{{ 'a' in s }} {{ 'b' in d }} {{ 1 not in xs }} {{ 'a' in missing }} {{ 1 < n < 9 }} {{ xs == [3, 1, 2, 1] }} {{ xs[1:] == [1, 2, 1] }} {{ 1 == 1.0 }}
{{ nothing.x }} {{ s.x }} {{ xs.x }} {{ xs.0 }} {{ xs.index(2) }} {{ xs.count(1) }} {{ nothing or 'a' }} {{ xs and 0 }} {{ 'a' if false }}
{{ missing.x }}
{{ xs.append(1) }}
{{ d.pop is defined }} {{ d.update is defined }} {{ s.strip is defined }} {{ s.title is string }}
{{ 'a\tb\d\u00e9\x41\/' }} {{ '\U0001F99C' }} {{ 'a' "b" }} {{ 1_000 }} {{ [1, 2,] }} {{ {'a': {'b': 1}} }}
{{ n is defined if n else 0 }} {{ 1 if s is string and n is not none else 0 }}
{{ raise_exception('no') }}
""".strip().split("\n")

WHITESPACE = [
    "a\n  {% if true %}\n  b\n  {% endif %}\n c \n\n",
    "a \n {%- if true -%} \n b {{- 'c' -}} \n {%+ endif +%}\n\t{# note #}\nd {#- note -#} e\r\nf\n",
    "  {{ 'a' }}\n  {% for x in [1, 2] %} {{ x }} {% endfor %} {% if true %}\nb{% endif %}",
    "{{ 'a\n  b' }}\n  {%- generation -%}\n c\n  {% endgeneration %}\n",
]


def render(template):
    """The text, or None if Python refuses."""
    try:
        [text], _ = render_jinja_template([[{"role": "user", "content": ""}]], chat_template=template, **VARIABLES)
    except Exception:
        return None
    return text


cases = ",\n".join(json.dumps([source, render(source)], ensure_ascii=False) for source in SNIPPETS + WHITESPACE)
recorded = f'{{"variables": {json.dumps(VARIABLES)},\n"cases": [\n{cases}\n]}}\n'
(ROOT / "tests/recorded/jinja.json").write_text(recorded, encoding="utf-8")
