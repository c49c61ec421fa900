package trotter.spark;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import trotter.core.Routine;

/** A call of a scalar routine. It takes a row at a time, unless {@link Batching} moves it. */
@SuppressWarnings("serial")
public final class ScalarCall extends Expression implements CodegenFallback, Node {
    private final Routine routine;
    private final Seq<Expression> children;
    private transient DataType type;
    private transient Call call;

    public ScalarCall(Routine routine, Seq<Expression> children) {
        this.routine = routine;
        this.children = children;
    }

    @Override
    public synchronized Object eval(InternalRow input) {
        if (call == null) call = newCall();
        call.offer(input);
        return Results.read(call.flush());
    }

    Call newCall() { return new Call(routine, Scala.list(children)); }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode code) {
        return CodegenFallback.super.doGenCode(context, code);
    }

    @Override
    public DataType dataType() {
        if (type == null) type = Call.resultType(routine, Scala.list(children));
        return type;
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public String prettyName() {
        return routine.name;
    }

    @Override
    public Seq<Expression> children() {
        return children;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> others) {
        return new ScalarCall(routine, others);
    }

    @Override
    public List<Object> parts() {
        return Arrays.asList(routine, children);
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        return Scala.seq(Arrays.<Object>asList(children)).iterator();
    }

    @Override
    public boolean equals(Object other) {
        return hasSamePartsAs(other);
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }
}
