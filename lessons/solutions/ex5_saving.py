"""One solution for lesson 5."""

import tensorflow.compat.v1 as tf


def count_runs(checkpoint: str, restore: bool) -> int:
    """Count the calls of this function, in a variable that lives on in a checkpoint.

    Restore `runs` if `restore` is True, and otherwise initialise it. Add one, save, and return it.
    """
    with tf.Graph().as_default():
        runs = tf.Variable(0, name="runs")
        add_one = runs.assign_add(1)
        saver = tf.train.Saver()
        with tf.Session() as session:
            if restore:
                saver.restore(session, checkpoint)
            else:
                session.run(tf.global_variables_initializer())
            session.run(add_one)
            saver.save(session, checkpoint)
            return session.run(runs)
