REGISTER 'jython_functions.py' USING jython AS my;
DEFINE words my.words();
sales = LOAD 'sales.tsv' AS (name:chararray, count:int, price:double, item:chararray);

scalars = FOREACH sales GENERATE my.total(count, price), my.twice(count), my.twice(price),
    my.untyped(*), my.keys(my.record(name, count)), my.record(name, count)#'pair';
STORE scalars INTO 'out/scalars';

tokens = FOREACH sales GENERATE name, FLATTEN(words(item));
STORE tokens INTO 'out/tokens';

short = FILTER sales BY my.is_short(item);
STORE short INTO 'out/short';

groups = FOREACH (GROUP sales BY name) GENERATE group, FLATTEN(my.stats(sales));
named = FOREACH groups GENERATE group, stats::most + rows;
STORE named INTO 'out/groups';

sorted = ORDER sales BY price DESC;
numbered = FOREACH sorted GENERATE my.counter(), price;
STORE numbered INTO 'out/numbered';

old = FOREACH sales GENERATE FLATTEN(my.python2(count, price));
STORE old INTO 'out/python2';
