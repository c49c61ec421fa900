package trotter.pig;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.EvalFunc;
import org.apache.pig.PigConstants;
import org.apache.pig.PigWarning;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.tools.pigstats.ScriptState;
import trotter.core.Batch;
import trotter.core.Field;
import trotter.core.Site;
import trotter.core.TrotterException;
import trotter.encoding.Decoder;
import trotter.encoding.Encoder;
import trotter.encoding.Kind;
import trotter.encoding.PigCodec;

/** What all of the jar's Pig functions share: binding a row of the catalog, and talking to it. */
public abstract class PigFunction<T> extends EvalFunc<T> {
    final Batch batch = new Batch();

    private final String name;
    private final String[] options;
    private String signature;
    private Site site;

    PigFunction(String name, String[] options) {
        this.name = name;
        this.options = options.clone();
    }

    @Override
    public void setUDFContextSignature(String signature) {
        this.signature = signature;
    }

    @Override
    public Schema outputSchema(Schema input) {
        if (input == null) return null;
        try (Site checked = bind(Schemas.fieldsOf(input), new SideFiles(configuration()))) {
            return new Schema(Schemas.schemaOf(checked.result()));
        } catch (FrontendException failure) {
            throw new TrotterException(name + " has no result that Pig can hold", failure);
        }
    }

    @Override
    public List<String> getShipFiles() {
        SideFiles files = new SideFiles(configuration());
        if (getInputSchema() != null) bind(Schemas.fieldsOf(getInputSchema()), files).close();
        return files.copies();
    }

    @Override
    public void finish() {
        if (site != null) site.close();
        site = null;
    }

    /** Binds the function, if these are the first arguments. */
    final void start(Tuple arguments) {
        if (site != null) return;
        Field[] fields = Schemas.fieldsOf(getInputSchema());
        if (fields.length != arguments.size()) {
            fields = new Field[arguments.size()];
            Arrays.fill(fields, new Field(null, Kind.ANY));
        }
        site = bind(fields, new SideFiles(configuration()));
    }

    /** Sends the batch and empties it. A failure ends the task, so it also frees the site. */
    final <R> R send(Site.Operation operation, Function<Decoder, R> reader) {
        try {
            Decoder reply = site.perform(operation, batch);
            R result = reader.apply(reply);
            if (reply.hasNext()) warn(reply.nextString(), PigWarning.UDF_WARNING_1);
            if (reporter != null) reporter.progress();
            return result;
        } catch (RuntimeException failure) {
            finish();
            throw failure;
        } finally {
            batch.clear();
        }
    }

    /** The class of each function is written from the same row that gives its results. */
    @SuppressWarnings("unchecked")
    final T readResult(Decoder reply) {
        return (T)PigCodec.read(reply);
    }

    /** The first argument, which may be null. */
    final DataBag bagIn(Tuple arguments) throws IOException {
        Object first = arguments.get(0);
        if (first == null || first instanceof DataBag) return (DataBag)first;
        throw new TrotterException(name + " takes a bag, not a " + DataType.findTypeName(first));
    }

    private Site bind(Field[] arguments, SideFiles files) {
        Configuration configuration = configuration();
        Encoder out = new Encoder().begin(Kind.TUPLE, 5).putString(name);
        out.begin(Kind.BAG, options.length);
        for (String option : options) out.putString(option);
        out.begin(Kind.BAG, arguments.length);
        for (Field argument : arguments) argument.write(out);
        out.putString(seed(configuration)).putString(configuration.get("pig.datetime.default.tz"));
        return new Site(Site.Dialect.PIG, out.toByteArray(), files);
    }

    /** It differs between runs, calls and tasks, but not between the attempts of one task. */
    private String seed(Configuration configuration) {
        String job = configuration.get("mapreduce.job.id", UUID.randomUUID().toString());
        return String.join(" ", configuration.get("trotter.seed", job), signature,
                           configuration.get(PigConstants.TASK_INDEX));
    }

    private static Configuration configuration() {
        Configuration ofTask = UDFContext.getUDFContext().getJobConf();
        if (ofTask != null) return ofTask;
        ScriptState script = ScriptState.get();
        if (script == null || script.getPigContext() == null) return new Configuration();
        return ConfigurationUtil.toConfiguration(script.getPigContext().getProperties());
    }
}
